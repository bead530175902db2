package dev.varve.modelservice.model;

import dev.varve.modelservice.database.ModelDatabase;
import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** The model's versions, and the pointer to the current one. */
@Singleton
public class VersionTable implements PanacheRepositoryBase<StoredVersion, Integer> {
    private final ModelDatabase database;

    VersionTable(ModelDatabase database) {
        this.database = database;
    }

    /** The highest number and id that any version has used, and the job of the one that is being applied, or 0. */
    public record Latest(int number, int lastId, long openJob) {}

    public int current() {
        return database.one("SELECT version FROM model.head", int.class);
    }

    /** The current version, which stays current until the transaction ends. */
    public int holdCurrent() {
        return database.one("SELECT version FROM model.head FOR SHARE", int.class);
    }

    /** Shuts out other changes of the model, and new jobs, until the transaction ends. */
    public void lock() {
        database.one("SELECT version FROM model.head FOR UPDATE", int.class);
    }

    public void makeCurrent(int number) {
        database.jdbi().useHandle(handle -> handle.execute("UPDATE model.head SET version = ?", number));
    }

    public Latest latest() {
        return database.jdbi()
                .withHandle(handle -> handle.createQuery("""
                        SELECT number, last_id, CASE state WHEN 'PROPOSED' THEN job ELSE 0 END
                        FROM model.version ORDER BY number DESC LIMIT 1""")
                        .map((row, context) -> new Latest(row.getInt(1), row.getInt(2), row.getLong(3)))
                        .findOne()
                        .orElse(new Latest(0, 0, 0)));
    }

    public Optional<StoredVersion> applied(int number) {
        return find("number = ?1 and state = ?2", number, StoredVersion.State.APPLIED)
                .singleResultOptional();
    }

    /** The version that was current when that one was proposed. */
    public int appliedBefore(int number) {
        return database.one(
                "SELECT coalesce(max(number), 0) FROM model.version WHERE state = 'APPLIED' AND number < ?",
                int.class,
                number);
    }

    /** The jobs whose versions are proposed or overtaken, in the order in which they were proposed. */
    public List<Long> openJobs() {
        return database.jdbi()
                .withHandle(handle -> handle.select(
                                "SELECT job FROM model.version WHERE state IN ('PROPOSED', 'OVERTAKEN') ORDER BY number")
                        .mapTo(long.class)
                        .list());
    }

    /** Nobody made version 0. */
    public Optional<String> author(int number) {
        return database.jdbi()
                .withHandle(handle -> handle.select("SELECT created_by FROM model.version WHERE number = ?", number)
                        .mapTo(String.class)
                        .findOne());
    }

    public StoredVersion ofJob(long job) {
        return find("job", job).singleResult();
    }
}
