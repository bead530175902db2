package dev.varve.e2e.simulation.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.fail;

import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptFilter;
import dev.varve.e2e.simulation.script.ScriptProperty;
import dev.varve.e2e.simulation.script.ScriptStep;
import dev.varve.e2e.simulation.script.ScriptType;
import dev.varve.events.RawRecord;
import dev.varve.files.format.SourceFile;
import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.model.Source;
import dev.varve.protocol.message.Task;
import java.io.ByteArrayInputStream;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a script's files, events and corrections in the formats that Varve reads. */
public final class SourceFormats {
    private SourceFormats() {}

    /** The file of a load. The column {@code at} dates each row. */
    public static String csv(ScriptStep.Load load, ScriptEntity entity) {
        List<String> columns = Stream.concat(
                        entity.properties().stream()
                                .filter(load.anImport()::delivers)
                                .map(ScriptProperty::column),
                        Stream.of(ScriptFilter.COLUMN))
                .toList();
        StringBuilder text = new StringBuilder("id,at");
        columns.forEach(column -> text.append(',').append(column));
        for (ScriptStep.Line line : load.lines()) {
            text.append('\n').append(line.key()).append(',').append(Days.date(line.day()));
            columns.stream()
                    .map(line.values()::get)
                    .forEach(value -> text.append(',').append(value == null ? "" : ScriptType.spell(value)));
        }
        return text.append('\n').toString();
    }

    /** That text as the import worker gets it. */
    public static SourceFile file(String csv, Source.Files source) {
        byte[] bytes = csv.getBytes(UTF_8);
        return new SourceFile(
                "simulated.csv",
                bytes.length,
                () -> new ByteArrayInputStream(bytes),
                source,
                () -> fail("CSV needs no temporary file"));
    }

    /** A record as the import worker gets it, from a broker that got it on the step's last day. */
    public static RawRecord raw(TopicRecord record, ScriptStep.Events step) {
        int day = step.changes().stream().mapToInt(ScriptStep.Change::day).max().orElseThrow();
        return new RawRecord(
                bytes(record.key()),
                bytes(record.value()),
                Map.of(),
                Days.instant(day).toEpochMilli());
    }

    private static byte @Nullable [] bytes(@Nullable String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    /** A correction as the model service hands it on: in canonical texts, by the ids of the properties. */
    public static Task.Correct task(ScriptStep.Correct step, ScriptEntity scripted, Entity entity) {
        List<Task.Correct.Value> values = new ArrayList<>();
        step.values().forEach((column, value) -> {
            Property property = entity.property(scripted.nameOf(column)).orElseThrow();
            values.add(new Task.Correct.Value(property.id(), ScriptType.canonical(value)));
        });
        return new Task.Correct(
                Long.toString(step.key()), Days.instant(step.from()), Days.instant(step.until()), values, null);
    }

    /** Debezium's records of those changes. A tombstone follows each delete. */
    public static List<TopicRecord> records(ScriptStep.Events events) {
        return events.changes().stream().flatMap(SourceFormats::records).toList();
    }

    private static Stream<TopicRecord> records(ScriptStep.Change change) {
        var at = Days.instant(change.day());
        Map<String, @Nullable Object> row = TopicRecord.row("id", change.key());
        change.values()
                .forEach((column, value) ->
                        row.put(column, value instanceof Temporal ? ScriptType.spell(value) : value));
        return switch (change.operation()) {
            case WRITE -> Stream.of(TopicRecord.update(row, at, change.position()));
            case TRUNCATE -> Stream.of(TopicRecord.debezium("t", null, null, at, change.position()));
            case DELETE -> {
                TopicRecord delete = TopicRecord.delete(row, at, change.position());
                yield Stream.of(delete, new TopicRecord(delete.key(), null));
            }
        };
    }
}
