package dev.varve.importworker.capture.postgres;

import dev.varve.importworker.capture.SourceDatabases;
import dev.varve.importworker.capture.source.SourceLogin;
import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.Failures;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Drops the replication slots that are no longer read, before they fill their server's disk. */
@Singleton
public class SlotDropper {
    private static final Logger LOG = Logger.getLogger(SlotDropper.class);

    private final AbandonedSlotTable slots;
    private final SourceDatabases access;

    SlotDropper(AbandonedSlotTable slots, SourceDatabases access) {
        this.slots = slots;
        this.access = access;
    }

    /** Returns whether any are left. */
    public boolean dropNext() {
        slots.dropNext(this::drop);
        return slots.any();
    }

    private Optional<String> drop(AbandonedSlotTable.Slot slot) {
        try (SourceLogin login = access.login(slot.source())) {
            PostgresDatabase.drop(login, slot.name(), slot.publication());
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
}
