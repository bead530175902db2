package dev.varve.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.AppProcess;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** One service's packaged app, which is started again whenever it is killed. */
final class Replica {
    final ServiceKind service;

    /** A fault holds this permit while it acts on the replica, so that no other fault hits it meanwhile. */
    final Semaphore free = new Semaphore(1);

    private final int number;
    private final Map<String, String> environment;
    private final AtomicInteger life = new AtomicInteger();
    private volatile AppProcess app;

    Replica(ServiceKind service, int number, Map<String, String> environment) {
        this.service = service;
        this.number = number;
        this.environment = environment;
        this.app = start();
    }

    /** The name of its sessions in PostgreSQL. */
    String sessions() {
        return "varve/" + service.module + "/" + id();
    }

    void awaitStart() {
        app.await(() -> app.console().contains("Listening on"));
    }

    void kill() {
        assertAlive();
        app.kill();
    }

    /** A service exits if PostgreSQL goes away while it checks its migrations. It is then started again, as Kubernetes would. */
    void restart() {
        for (int attempt = 1; ; attempt++) {
            life.incrementAndGet();
            app = start();
            try {
                awaitStart();
                return;
            } catch (AssertionError exited) {
                if (attempt == 3 || !app.console().contains("org.flywaydb.core")) {
                    throw exited;
                }
            }
        }
    }

    void freeze() throws IOException, InterruptedException {
        signal("STOP");
    }

    void thaw() throws IOException, InterruptedException {
        signal("CONT");
    }

    void assertAlive() {
        app.await(() -> true);
    }

    void discard() {
        app.kill();
    }

    @Override
    public String toString() {
        return service.module + " " + id();
    }

    private String id() {
        return number + "." + life.get();
    }

    private AppProcess start() {
        Map<String, String> settings = new HashMap<>(environment);
        settings.put("QUARKUS_UUID", id());
        return AppProcess.start(service.module, settings, List.of());
    }

    private void signal(String name) throws IOException, InterruptedException {
        Process kill = new ProcessBuilder(
                        "sh", "-c", "kill -" + name + " " + app.process().pid())
                .start();
        assertThat(kill.waitFor()).as("SIG%s to %s", name, this).isZero();
    }
}
