package dev.varve.importworker.capture;

import dev.varve.importworker.capture.engine.EmbeddedEngine;
import dev.varve.importworker.capture.postgres.AbandonedSlotTable;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.state.CaptureReaders;
import dev.varve.importworker.capture.state.CaptureRequests;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.Deadline;
import dev.varve.importworker.capture.state.GapWarnings;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.OwnedCaptureStore.State;
import dev.varve.importworker.capture.state.SessionOutdated;
import dev.varve.importworker.capture.state.SourceImports;
import dev.varve.importworker.capture.topic.CaptureTopicAdmin;
import dev.varve.importworker.model.CurrentModel;
import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.FailureKind;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.kafka.OwnCluster;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.errors.RetriableException;
import org.jboss.logging.Logger;

/**
 * Runs one {@link CaptureSession} after another for a source, with a growing pause after each failure. It waits for a
 * source's faults to pass however long that takes. After ten failures of Varve's own, it waits for a user.
 */
@Singleton
record CaptureRunner(
        CurrentModel models, SourceDatabases databases, OwnCluster cluster, GapWarnings gaps, CaptureReaders readers) {
    private static final Logger LOG = Logger.getLogger(CaptureRunner.class);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
    private static final Duration UNTIL_ASKED = Duration.ofDays(36_500);
    private static final int MOST_OWN_FAILURES = 10;

    /**
     * Returns when no import reads the source any more and its capture has been deleted. Fails when the lock is lost.
     */
    void run(OwnedCaptureStore owned) throws Exception {
        CaptureRequests requests = new CaptureRequests(owned, models);
        Duration pause = FIRST_PAUSE;
        String lastLogged = "";
        int ownFailures = 0;
        while (true) {
            CaptureRequests.Request request = requests.latest();
            SourceImports imports = request.imports();
            if (imports == null) {
                delete(owned);
                return;
            }
            if (lastLogged.isEmpty()) {
                owned.report(State.STARTING, null);
            }
            // A session that outlasts this has worked, so its failure doesn't continue a series of failures.
            Deadline ranLong = Deadline.in(LONGEST_PAUSE);
            try (SourceDatabase database = databases.open(imports.source());
                    CaptureTopicAdmin topics = new CaptureTopicAdmin(cluster, owned)) {
                new CaptureSession(owned, requests, database, topics, gaps, readers).run();
            } catch (SessionOutdated e) {
                pause = FIRST_PAUSE;
                lastLogged = "";
                ownFailures = 0;
            } catch (Exception | OutOfMemoryError | StackOverflowError e) {
                if (Thread.interrupted() || ExceptionUtils.indexOfType(e, InterruptedException.class) >= 0) {
                    throw new InterruptedException();
                }
                String problem = e instanceof Refusal || e instanceof EmbeddedEngine.Stopped
                        ? e.getMessage()
                        : "The capture failed: " + Failures.cause(e);
                ownFailures = ranLong.passed() && !lastLogged.equals(problem) ? 0 : ownFailures;
                boolean givesUp = !liesWithTheSource(e) && ++ownFailures >= MOST_OWN_FAILURES;
                owned.report(State.FAILED, givesUp ? problem + " It stays stopped until `varve wait`." : problem);
                // Answer only the request that this attempt began with: the cause may be gone for a later one. An
                // outage of Kafka answers none, so that `varve wait` waits for its end.
                if (ExceptionUtils.indexOfType(e, RetriableException.class) < 0) {
                    owned.answer(request.number(), problem);
                }
                if (ranLong.passed() || !lastLogged.equals(problem)) {
                    LOG.warnf(
                            "source '%s': %s",
                            owned.source(),
                            e instanceof Refusal ? problem : "the capture failed: " + Failures.summary(e));
                    LOG.debug("the failure's trace", e);
                    lastLogged = String.valueOf(problem);
                }
                pause = ranLong.passed() ? FIRST_PAUSE : ObjectUtils.min(pause.multipliedBy(2), LONGEST_PAUSE);
                requests.awaitChange(request, givesUp ? UNTIL_ASKED : pause);
            }
        }
    }

    /** Whether the source is down or wrongly set up. Giving up on it would leave its slot holding back the log. */
    private static boolean liesWithTheSource(Throwable failure) {
        FailureKind kind = FailureKind.of(failure);
        return kind == FailureKind.OUTAGE
                || ExceptionUtils.indexOfType(failure, IOException.class) >= 0
                || failure instanceof Refusal
                || (failure instanceof EmbeddedEngine.Stopped && kind != FailureKind.OUT_OF_MEMORY);
    }

    private void delete(OwnedCaptureStore owned) throws Exception {
        String publication = databases.identity(owned.source());
        try (CaptureTopicAdmin topics = new CaptureTopicAdmin(cluster, owned)) {
            for (CapturedTable table : owned.tables().all()) {
                topics.delete(table);
            }
        }
        owned.inTransaction(() -> {
            AbandonedSlotTable.abandon(owned, publication);
            owned.delete();
        });
    }
}
