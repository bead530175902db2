package dev.varve.importworker.capture;

import dev.varve.importworker.capture.engine.EmbeddedEngine;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceLogin;
import dev.varve.importworker.capture.state.CaptureRequests;
import dev.varve.importworker.capture.state.CapturedTableStore;
import dev.varve.importworker.capture.state.Deadline;
import dev.varve.importworker.capture.state.GapWarnings;
import dev.varve.importworker.capture.state.JobWarnings;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.OwnedCaptureStore.State;
import dev.varve.importworker.capture.state.SourceImports;
import dev.varve.importworker.capture.topic.CaptureTopicAdmin;
import dev.varve.importworker.model.CurrentModel;
import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.FailureKind;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.kafka.OwnCluster;
import java.io.IOException;
import java.time.Duration;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.errors.RetriableException;
import org.jboss.logging.Logger;

/** Keeps one database captured for as long as the model wants it and this worker holds its lock. */
final class SourceCapture {
    private static final Logger LOG = Logger.getLogger(SourceCapture.class);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
    private static final Duration UNTIL_ASKED = Duration.ofDays(36_500);
    private static final int MOST_OWN_FAILURES = 10;

    private final String source;
    private final OwnedCaptureStore owned;
    private final CaptureRequests demands;
    private final SourceDatabases access;
    private final OwnCluster cluster;
    private final GapWarnings gaps;

    SourceCapture(
            String source,
            OwnedCaptureStore owned,
            CurrentModel models,
            SourceDatabases access,
            OwnCluster cluster,
            JobWarnings jobs) {
        this.source = source;
        this.owned = owned;
        this.demands = new CaptureRequests(source, owned, models);
        this.access = access;
        this.cluster = cluster;
        this.gaps = new GapWarnings(source, models, jobs);
    }

    /** Returns when the capture has been deleted, and fails when the lock is lost. */
    void run() throws Exception {
        String identity = access.identity(source);
        Duration pause = FIRST_PAUSE;
        String logged = "";
        int ownFailures = 0;
        while (true) {
            CaptureRequests.Demand demand = demands.latest();
            SourceImports wanted = demand.wanted();
            if (wanted == null) {
                delete(identity);
                return;
            }
            if (logged.isEmpty()) {
                owned.report(State.STARTING, null);
            }
            Deadline steady = Deadline.in(LONGEST_PAUSE);
            try (SourceLogin login = access.login(wanted.source());
                    SourceDatabase database = SourceDatabase.open(login, identity);
                    CaptureTopicAdmin topics = new CaptureTopicAdmin(cluster)) {
                new CaptureSession(owned, demands, login, identity, database, topics, gaps).run();
            } catch (CaptureRequests.Outdated e) {
                pause = FIRST_PAUSE;
                logged = "";
                ownFailures = 0;
            } catch (Exception | OutOfMemoryError | StackOverflowError e) {
                if (Thread.interrupted() || ExceptionUtils.indexOfType(e, InterruptedException.class) >= 0) {
                    throw new InterruptedException();
                }
                String problem = e instanceof Refusal || e instanceof EmbeddedEngine.Stopped
                        ? e.getMessage()
                        : "The capture failed: " + Failures.cause(e);
                ownFailures = steady.passed() && !logged.equals(problem) ? 0 : ownFailures;
                boolean givesUp = !liesWithTheSource(e) && ++ownFailures >= MOST_OWN_FAILURES;
                owned.report(State.FAILED, givesUp ? problem + " It stays stopped until `varve wait`." : problem);
                // Only a fresh attempt answers a request: this one may have failed for a cause that is gone.
                // An outage of Kafka answers none, so that `varve wait` sits it out.
                if (ExceptionUtils.indexOfType(e, RetriableException.class) < 0) {
                    owned.serve(demand.request(), problem);
                }
                if (steady.passed() || !logged.equals(problem)) {
                    LOG.warnf(
                            "source '%s': %s",
                            source, e instanceof Refusal ? problem : "the capture failed: " + Failures.summary(e));
                    LOG.debug("the failure's trace", e);
                    logged = String.valueOf(problem);
                }
                pause = steady.passed() ? FIRST_PAUSE : ObjectUtils.min(pause.multipliedBy(2), LONGEST_PAUSE);
                demands.awaitChange(demand, givesUp ? UNTIL_ASKED : pause);
            }
        }
    }

    /** A source that is away or can't be read as it is set up is waited for, since its log is being held back. */
    private static boolean liesWithTheSource(Throwable failure) {
        FailureKind kind = FailureKind.of(failure);
        return kind == FailureKind.OUTAGE
                || ExceptionUtils.indexOfType(failure, IOException.class) >= 0
                || failure instanceof Refusal
                || (failure instanceof EmbeddedEngine.Stopped && kind != FailureKind.OUT_OF_MEMORY);
    }

    private void delete(String identity) throws Exception {
        try (CaptureTopicAdmin topics = new CaptureTopicAdmin(cluster)) {
            for (CapturedTableStore.Table table : owned.tables().all()) {
                topics.delete(table.topic());
                owned.tables().remove(table);
            }
        }
        owned.delete(identity);
    }
}
