package dev.varve.modelservice.model;

import dev.varve.model.Model;
import dev.varve.model.json.Json;
import dev.varve.modelservice.database.ModelDatabase;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** The model's versions in {@code model.version}, and the number of the current one in {@code model.head}. */
@Singleton
public class VersionTable {
    private static final String SELECT = "SELECT state, document, created_by FROM model.version ";

    private final ModelDatabase database;

    public VersionTable(ModelDatabase database) {
        this.database = database;
    }

    /**
     * The version with the highest number, whatever became of it.
     *
     * @param lastId the highest id that any version has given to an entity, a property or an import
     * @param openJob the job that is applying it, or 0 if that has ended
     */
    public record Latest(int number, int lastId, long openJob) {}

    int current() {
        return database.one("SELECT version FROM model.head", int.class);
    }

    /** The current version's number, which can't change until the running transaction ends. */
    int holdCurrent() {
        return database.one("SELECT version FROM model.head FOR SHARE", int.class);
    }

    /** Makes other changes of the model, and new jobs, wait until the running transaction ends. */
    public void lock() {
        database.one("SELECT version FROM model.head FOR UPDATE", int.class);
    }

    public void makeCurrent(int number) {
        database.execute("UPDATE model.head SET version = ?", number);
    }

    public void insertProposed(Model model, long job, String createdBy) {
        database.execute("""
                INSERT INTO model.version (number, state, job, last_id, document, created_by)
                VALUES (?, 'PROPOSED', ?, ?, ?, ?)""", model.version(), job, model.lastId(), Json.write(model), createdBy);
    }

    public void setState(long job, StoredVersion.State state) {
        database.execute("UPDATE model.version SET state = ? WHERE job = ?", state, job);
    }

    public void deleteOfJob(long job) {
        database.execute("DELETE FROM model.version WHERE job = ?", job);
    }

    /** The version that an apply or a delete has proposed. */
    public StoredVersion ofJob(long job) {
        return database.one(SELECT + "WHERE job = ?", StoredVersion.class, job);
    }

    public Latest latest() {
        return database.findOne("""
                SELECT number, last_id, CASE state WHEN 'PROPOSED' THEN job ELSE 0 END AS open_job
                FROM model.version ORDER BY number DESC LIMIT 1""", Latest.class).orElse(new Latest(0, 0, 0));
    }

    /** The jobs whose versions are proposed or overtaken, in the order in which they were proposed. */
    public List<Long> openJobs() {
        return database.list(
                "SELECT job FROM model.version WHERE state IN ('PROPOSED', 'OVERTAKEN') ORDER BY number", Long.class);
    }

    /** In any state, since the tables have a version a moment before it counts as applied. */
    public StoredVersion numbered(int number) {
        return database.one(SELECT + "WHERE number = ?", StoredVersion.class, number);
    }

    /** The last applied versions of those that had been proposed by that time. */
    public List<StoredVersion> lastAppliedOfProposedBy(Instant time, int count) {
        return database.list(
                SELECT + "WHERE state = 'APPLIED' AND created_at <= ? ORDER BY number DESC LIMIT ?",
                StoredVersion.class,
                time.atOffset(ZoneOffset.UTC),
                count);
    }

    Optional<StoredVersion> applied(int number) {
        return database.findOne(SELECT + "WHERE number = ? AND state = 'APPLIED'", StoredVersion.class, number);
    }

    /** The number of the version that was current when the given one was proposed. */
    int appliedBefore(int number) {
        return database.one(
                "SELECT coalesce(max(number), 0) FROM model.version WHERE state = 'APPLIED' AND number < ?",
                int.class,
                number);
    }

    /** Empty for version 0, the empty model. */
    Optional<String> author(int number) {
        return database.findOne("SELECT created_by FROM model.version WHERE number = ?", String.class, number);
    }
}
