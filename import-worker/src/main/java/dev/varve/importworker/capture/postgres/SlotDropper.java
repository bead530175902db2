package dev.varve.importworker.capture.postgres;

import static dev.varve.platform.table.EntityTable.quote;

import dev.varve.importworker.capture.source.SourceConnection;
import dev.varve.importworker.capture.source.SourceLogin;
import dev.varve.importworker.capture.source.SourceLogins;
import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.Failures;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Drops the replication slots that are no longer read, before they fill their server's disk. */
@Singleton
public record SlotDropper(AbandonedSlotTable slots, SourceLogins logins) {
    private static final Logger LOG = Logger.getLogger(SlotDropper.class);

    /** Tries one slot, and returns whether any are left. */
    public boolean dropNext() {
        slots.dropNext(this::drop);
        return slots.any();
    }

    private Optional<String> drop(AbandonedSlotTable.Slot slot) {
        try (SourceLogin login = logins.of(slot.source())) {
            drop(login, slot.name(), slot.publication());
            return Optional.empty();
        } catch (Refusal | SQLException | IOException e) {
            String problem = ("The unused replication slot %s on %s could not be dropped (%s), and holds back WAL."
                            + " Varve tries again; or run SELECT pg_drop_replication_slot('%s');")
                    .formatted(
                            slot.name(),
                            slot.source().host(),
                            e instanceof Refusal ? e.getMessage() : Failures.summary(e),
                            slot.name());
            LOG.warn(problem);
            return Optional.of(problem);
        }
    }

    /** Succeeds where there is nothing to drop. A publication that someone else made is theirs to drop. */
    private static void drop(SourceLogin login, String slot, @Nullable String publication) throws SQLException {
        try (SourceConnection server = new PostgresDriver(login).connect()) {
            server.texts(
                    "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ?", slot);
            // The source's new address may lead to this same database, where its new slot needs the publication.
            if (publication != null && server.test("""
                    SELECT pg_has_role(pubowner, 'USAGE') AND NOT EXISTS (
                        SELECT FROM pg_replication_slots
                        WHERE starts_with(slot_name, pubname) AND database = current_database())
                    FROM pg_publication WHERE pubname = ?""", publication)) {
                server.execute("DROP PUBLICATION " + quote(publication));
            }
        } catch (SQLException e) {
            // The database no longer exists, and its slots went with it.
            if (!"3D000".equals(e.getSQLState())) {
                throw e;
            }
        }
    }
}
