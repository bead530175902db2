package dev.varve.importworker.capture;

import dev.varve.importworker.capture.source.Login;
import dev.varve.importworker.capture.source.PostgresDatabase;
import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.Failures;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Drops the replication slots that are no longer read, before they fill their server's disk. */
@Singleton
class SlotDropper {
    private static final Logger LOG = Logger.getLogger(SlotDropper.class);

    private final AbandonedSlots slots;
    private final SourceAccess access;

    SlotDropper(AbandonedSlots slots, SourceAccess access) {
        this.slots = slots;
        this.access = access;
    }

    /** Returns whether any are left. */
    boolean dropNext() {
        slots.dropNext(this::drop);
        return slots.any();
    }

    private Optional<String> drop(AbandonedSlots.Slot slot) {
        try (Login login = access.login(slot.source())) {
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
