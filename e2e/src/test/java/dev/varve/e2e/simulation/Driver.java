package dev.varve.e2e.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.Event;
import dev.varve.e2e.harness.Outcome;
import dev.varve.e2e.harness.Varve;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes steps on a running Varve, by its command in this JVM: a process for each would take most of the time. */
final class Driver {
    /** How a step ended: the job of a load or an undo, and whether a model change needed force. */
    record Result(long job, long inserted, long updated, long removed, List<Long> keys, boolean forced) {}

    private final Varve varve;
    private final Map<Integer, Long> jobs = new ConcurrentHashMap<>();

    Driver(Varve varve) {
        this.varve = varve;
    }

    Result take(Step step, Model model) {
        if (step instanceof Step.Apply apply) {
            return new Result(0, 0, 0, 0, List.of(), apply(apply.model().file(EnumSet.allOf(Import.class))));
        }
        if (step instanceof Step.RemoveImport removal) {
            run("apply", varve.file(".yaml", model.file(EnumSet.complementOf(EnumSet.of(removal.source())))));
            return new Result(0, 0, 0, 0, List.of(), false);
        }
        if (step instanceof Step.Feed feed) {
            varve.kafka()
                    .produce(
                            model.slug(feed.entity()),
                            feed.changes().stream().flatMap(Driver::events).toList());
            // With --strict it would also fail for a property that no event has stated yet.
            assertThat(run("wait", "--timeout", 120).out()).contains("nothing is rejected");
            return new Result(0, 0, 0, 0, List.of(), false);
        }
        JsonNode job = run(Stream.concat(words(step, model), Stream.of("--json"))
                        .toArray())
                .json();
        long id = job.required("id").asLong();
        if (step instanceof Step.Load load) {
            jobs.put(load.number(), id);
        }
        return new Result(
                id,
                job.required("inserted").asLong(),
                job.required("updated").asLong(),
                job.required("removed").asLong(),
                Stream.of("keys_added", "keys_changed", "keys_deleted")
                        .map(count -> job.required(count).asLong())
                        .toList(),
                false);
    }

    Outcome run(Object... words) {
        Outcome outcome = attempt(words);
        assertThat(outcome.status())
                .as("varve %s:%n%s", List.of(words), outcome.text())
                .isZero();
        return outcome;
    }

    private boolean apply(String model) {
        Path file = varve.file(".yaml", model);
        Outcome outcome = attempt("apply", file);
        if (outcome.status() == 0) {
            return false;
        }
        assertThat(outcome.err()).contains("--force");
        run("apply", file, "--force");
        return true;
    }

    private Stream<Object> words(Step step, Model model) {
        if (step instanceof Step.DryRun dry) {
            return Stream.concat(words(dry.step(), model), Stream.of("--dry-run"));
        }
        if (step instanceof Step.Undo undo) {
            return Stream.of("undo", jobs.get(undo.load().number()));
        }
        Step.Load load = (Step.Load) step;
        return Stream.of(
                "load",
                model.slug(load.entity()),
                varve.file(".csv", csv(load, model.entity(load.entity()))),
                "--import=" + load.source().word(),
                "--mode=" + load.mode(),
                "--at=" + Days.date(load.day()),
                load.clear() ? "--clear" : "--no-clear",
                "--force");
    }

    private static String csv(Step.Load load, Entity entity) {
        List<String> columns = entity.properties().stream()
                .filter(load.source()::delivers)
                .map(Property::column)
                .toList();
        StringBuilder text = new StringBuilder("id,at");
        columns.forEach(column -> text.append(',').append(column));
        for (Step.Line line : load.lines()) {
            text.append('\n').append(line.key()).append(',').append(Days.date(line.day()));
            columns.stream()
                    .map(line.values()::get)
                    .forEach(value -> text.append(',').append(value == null ? "" : Type.spell(value)));
        }
        return text.append('\n').toString();
    }

    private static Stream<Event> events(Step.Change change) {
        var at = Days.start(change.day()).toInstant(ZoneOffset.UTC);
        Map<String, @Nullable Object> row = Event.row("id", change.key());
        change.values()
                .forEach((column, value) -> row.put(column, value instanceof Temporal ? Type.spell(value) : value));
        return switch (change.operation()) {
            case WRITE -> Stream.of(Event.update(row, at, change.position()));
            case TRUNCATE -> Stream.of(Event.debezium("t", null, null, at, change.position()));
            case DELETE -> {
                Event delete = Event.delete(row, at, change.position());
                yield Stream.of(delete, new Event(delete.key(), null));
            }
        };
    }

    private Outcome attempt(Object... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = dev.varve.cli.Varve.run(
                Map.of("VARVE_DATA", varve.data().toString()),
                out,
                err,
                Stream.of(words).map(String::valueOf).toArray(String[]::new));
        return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
