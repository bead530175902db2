package dev.varve.importworker.staging;

import dev.varve.mapping.RuleError;
import dev.varve.model.json.Json;
import dev.varve.model.value.Values;
import dev.varve.platform.database.CopyWriter;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Writes the rows that a job left out, and those that broke a rule. */
public final class Rejects {
    public static final String COLUMNS =
            "entity, job, import_id, key, position, reason, data, lane, \"offset\", record";
    public static final String RULE_COLUMNS = "entity, job, key, position, error_count, description, \"values\"";

    private Rejects() {}

    /**
     * A row that was left out.
     *
     * @param position where a user finds the row: a file and line, or a topic, partition and offset
     * @param data the row as the source sent it
     */
    public record Reject(
            int importId,
            @Nullable String key,
            String position,
            String reason,
            String data,
            @Nullable Event event) {}

    /** What it takes to send a rejected event through the model again. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    public record Event(int lane, long offset, byte[] record) {}

    public record Broken(String position, RuleError error) {}

    public static void add(BatchWriter batch, long job, List<Reject> rejects) {
        copy(batch.transaction(), "stg.reject", batch.entity().id(), job, rejects);
    }

    public static void addRuleErrors(BatchWriter batch, long job, List<Broken> errors) {
        copyRuleErrors(batch.transaction(), "cls.rule_error", batch.entity().id(), job, errors);
    }

    public static void copy(Handle handle, String table, int entity, long job, List<Reject> rejects) {
        if (rejects.isEmpty()) {
            return;
        }
        CopyWriter.copy(handle, table + " (" + COLUMNS + ")", copy -> {
            for (Reject reject : rejects) {
                copy.row()
                        .integer(entity)
                        .bigint(job)
                        .integer(reject.importId())
                        .text(reject.key())
                        .text(Values.storable(reject.position()))
                        .text(Values.storable(reject.reason()))
                        .text(Values.storable(reject.data()));
                Event event = reject.event();
                if (event == null) {
                    copy.nothing().nothing().nothing();
                } else {
                    copy.integer(event.lane()).bigint(event.offset()).bytea(event.record());
                }
            }
        });
    }

    public static void copyRuleErrors(Handle handle, String table, int entity, long job, List<Broken> errors) {
        if (errors.isEmpty()) {
            return;
        }
        CopyWriter.copy(handle, table + " (" + RULE_COLUMNS + ")", copy -> {
            for (Broken broken : errors) {
                RuleError error = broken.error();
                copy.row()
                        .integer(entity)
                        .bigint(job)
                        .text(error.key())
                        .text(Values.storable(broken.position()))
                        .integer(error.rules().size())
                        .text(error.description())
                        .text(Json.write(error.values()));
            }
        });
    }
}
