package dev.varve.e2e.simulation.driver;

import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptProperty;
import dev.varve.e2e.simulation.script.ScriptStep;
import dev.varve.e2e.simulation.script.ScriptType;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a script's files and events in the formats that Varve reads. */
public final class SourceFormats {
    private SourceFormats() {}

    /** The file of a load. The column {@code at} dates each row. */
    public static String csv(ScriptStep.Load load, ScriptEntity entity) {
        List<String> columns = entity.properties().stream()
                .filter(load.anImport()::delivers)
                .map(ScriptProperty::column)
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

    /** Debezium's records of those changes. A tombstone follows each delete. */
    public static List<TopicRecord> records(ScriptStep.Events events) {
        return events.changes().stream().flatMap(SourceFormats::records).toList();
    }

    private static Stream<TopicRecord> records(ScriptStep.Change change) {
        var at = Days.start(change.day()).toInstant(ZoneOffset.UTC);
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
