package dev.varve.loadservice.sql;

import dev.varve.core.model.Model;
import dev.varve.platform.kafka.Bus;
import dev.varve.platform.sql.Databases;
import dev.varve.platform.sql.Grants;
import dev.varve.platform.sql.Outbox;
import io.quarkus.agroal.DataSource;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jdbi.v3.core.Jdbi;

/** The load service's connections and its outbox. */
@Singleton
public class LoadDatabase {
    private final Jdbi jdbi;
    private final Outbox outbox;
    private final AtomicReference<Model> lastRead = new AtomicReference<>(Model.EMPTY);

    LoadDatabase(@DataSource("load") javax.sql.DataSource source, Bus bus) {
        this.jdbi = Databases.open(source);
        this.outbox = new Outbox(jdbi, "cor", bus);
    }

    public <T> T inTransaction(Function<LoadTransaction, T> work) {
        return jdbi.inTransaction(handle -> work.apply(new LoadTransaction(handle, outbox, lastRead)));
    }

    void start(@Observes StartupEvent event) throws InterruptedException {
        Grants.atStart(jdbi, "cor");
        outbox.start();
    }

    void stop(@Observes ShutdownEvent event) {
        outbox.close();
    }
}
