package dev.varve.importworker.correction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.fold.version.Fold;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TestJobs;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.TestStaging;
import dev.varve.mapping.evaluation.LocalEvaluator;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.value.Times;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.protocol.message.Order;
import dev.varve.protocol.message.Task;
import dev.varve.testing.TestModels;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CorrectHandlerTest {
    private static final Model MODEL = TestModels.of("""
            entities:
              - title: Person
                properties:
                  - {name: id, key: true}
                  - {name: first}
                  - {name: last}
                  - {name: full, expression: '`first` + " " + `last`'}
                  - {name: loud, expression: '`full`.str.upper()'}
                  - {name: age, type: integer}
                rules:
                  - {name: born, check: '`age` >= 0', action: reject}
                  - {name: mortal, check: '`age` < 120', action: warn}
            """);
    private static final Entity PERSON = MODEL.entities().get(0);
    private static final RowLayout LAYOUT = new RowLayout(PERSON);
    private static final TestStaging TEST = TestStaging.of(MODEL);
    private static final AtomicLong JOBS = new AtomicLong();

    private final String key = UUID.randomUUID().toString();

    @BeforeEach
    void observeANewLastNameAt50() {
        int importId = PERSON.imports().get(0).id();
        RowCodec codec = new RowCodec(LAYOUT);
        byte[] before = codec.encode(new String[] {key, "Ann", "Li", "Ann Li", "ANN LI", "30", null});
        byte[] after = codec.encode(new String[] {key, "Ann", "Wu", "Ann Wu", "ANN WU", "30", null});
        observe(importId, Observation.Kind.STATED, 10, before);
        observe(importId, Observation.Kind.STATED, 50, after);
    }

    @Test
    void derivedPropertiesFollowUnlessTheyVaryWithinThePeriod() throws InterruptedException {
        correct("first", "Eva", 20, 30);

        assertThat(versions("loud")).containsExactly("10 ANN LI", "20 EVA LI", "30 ANN LI", "50 ANN WU");
        assertThatThrownBy(() -> correct("first", "Eva", 40, 60))
                .hasMessageContaining("full is derived from what is corrected, and from values that change");
    }

    @Test
    void rulesJudgeTheCorrectedValues() throws InterruptedException {
        assertThatThrownBy(() -> correct("age", "-1", 20, 30)).hasMessageContaining("break the rule born");
        assertThat(warnings(correct("age", "200", 20, 30))).contains("break the rule mortal");
        assertThat(versions("age")).containsExactly("10 30", "20 200", "30 30", "50 30");
    }

    @Test
    void warnsOnlyWhileTheSourceStillHoldsWhatIsCorrected() throws InterruptedException {
        assertThat(warnings(correct("last", "Wu", 30, 70))).isEqualTo("{}");
        assertThat(warnings(correct("last", "Ng", 20, 25))).isEqualTo("{}");
        assertThat(warnings(correct("last", "Ng", 60, 70))).contains("The source still says otherwise of last");

        observe(PERSON.imports().get(0).id(), Observation.Kind.DELETED, 90, null);

        assertThat(warnings(correct("age", "31", 80, 95)))
                .contains("deleted during a part of the period")
                .doesNotContain("otherwise");
    }

    @Test
    void anUndoTakesItBackAndAForgetErasesItsReason() throws InterruptedException {
        long job = correct("age", "31", 20, 30);
        Task.Undo undo = new Task.Undo(job);

        new UndoHandler(TEST.staging()).run(undo, start(undo));

        assertThat(versions("age")).containsExactly("10 30", "50 30");
        assertThat(TEST.rows("SELECT reason FROM stg.correction WHERE job = " + job))
                .containsExactly("why");

        TEST.staging()
                .correct(start(undo), StagedBatch.Kind.ERASURE, batch -> CorrectionStore.forget(batch, key, 1, false));

        assertThat(TEST.rows("SELECT reason FROM stg.correction WHERE job = " + job))
                .isEmpty();
        assertThatThrownBy(() -> correct("age", "31", 20, 30)).hasMessageContaining("person has no key");
    }

    private void observe(int importId, Observation.Kind kind, long time, byte[] values) {
        var unused = TEST.staging().append(PERSON, batch -> {
            batch.observe(List.of(
                    new Observation(key, 0, importId, kind, time, 1, time, null, false, null, values, null, 0)));
            batch.finish(new BatchWriter.Summary(0, StagedBatch.Kind.EVENTS, false, 1, 0, List.of()));
            return batch;
        });
    }

    private long correct(String property, String value, long from, long to) throws InterruptedException {
        var values = List.of(
                new Task.Correct.Value(PERSON.property(property).orElseThrow().id(), value));
        var task = new Task.Correct(key, Times.instant(from), Times.instant(to), values, "why");
        RunningJob job = start(task);
        new CorrectHandler(TEST.database(), TEST.staging(), new LocalEvaluator()).run(task, job);
        return job.id();
    }

    private static RunningJob start(Task task) {
        return TestJobs.start(
                TEST, MODEL, PERSON, new Order(JOBS.incrementAndGet(), PERSON.id(), MODEL.version(), false, task));
    }

    private static String warnings(long job) {
        return TEST.rows("SELECT warnings FROM stg.batch WHERE job = " + job).get(0);
    }

    /** Each version's start, with its value of the property. */
    private List<String> versions(String property) {
        return TEST.database().jdbi().inTransaction(handle -> {
            StagingViewStore staged = StagingViewStore.latest(handle, PERSON.id());
            var observations = staged.observations(List.of(key), 0, MemoryBudget.forPart(1 << 20));
            return new Fold(LAYOUT)
                    .versions(key, staged.timeline(LAYOUT), observations.get(key)).stream()
                            .map(version -> version.started() + " " + version.values()[LAYOUT.slot(property)])
                            .toList();
        });
    }
}
