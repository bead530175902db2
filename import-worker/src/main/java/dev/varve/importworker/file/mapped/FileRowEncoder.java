package dev.varve.importworker.file.mapped;

import static java.util.stream.Collectors.joining;

import dev.varve.fold.observation.Observation.Kind;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.importworker.file.mapped.FileRowStore.Entry;
import dev.varve.importworker.spool.Digester;
import dev.varve.importworker.spool.SpooledRow;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.outcome.RuleError;
import dev.varve.model.Entity;
import dev.varve.model.json.Json;
import dev.varve.model.value.Values;
import dev.varve.platform.database.CopyWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a file's rows into those of a spool or of the table {@code file_row}. One thread at a time may use it. */
final class FileRowEncoder {
    private final RowCodec codec;
    private final Digester digester = new Digester();
    private final int extras;

    FileRowEncoder(Entity entity, int extras) {
        this.codec = new RowCodec(new RowLayout(entity));
        this.extras = extras;
    }

    /** The table's columns, in the order in which they are written. */
    String columns() {
        return """
                line bigint, micros bigint, digest uuid, key text COLLATE "C", "values" bytea,
                problem text, rule_action text, rule_count int, rule_names text, rule_values text, data text"""
                + IntStream.range(0, extras)
                        .mapToObj(index -> ", " + FileRowStore.extra(index) + " text COLLATE \"C\"")
                        .collect(joining());
    }

    /** Without its digest. */
    SpooledRow spooled(Entry entry, RowOutcome.Accepted row) {
        return new SpooledRow(
                entry.line(), row.key(), Kind.STATED, entry.micros(), null, codec.encode(row.values()), notes(entry));
    }

    private static List<@Nullable String> notes(Entry entry) {
        if (entry.data() == null && entry.extras().isEmpty()) {
            return List.of();
        }
        List<@Nullable String> notes = new ArrayList<>();
        notes.add(entry.data());
        notes.addAll(entry.extras());
        return notes;
    }

    void write(CopyWriter copy, SpooledRow row) {
        copy.row()
                .bigint(row.offset())
                .nullableBigint(row.micros())
                .uuid(row.digest())
                .text(row.key())
                .bytea(row.values());
        writeFault(copy, null, null);
        writeNotes(copy, row.notes());
    }

    void write(CopyWriter copy, Entry entry, boolean withValues) {
        RowOutcome outcome = entry.outcome();
        byte[] values = withValues && outcome instanceof RowOutcome.Accepted row ? codec.encode(row.values()) : null;
        copy.row()
                .bigint(entry.line())
                .nullableBigint(entry.micros())
                .uuid(values == null ? null : digester.of(values))
                .text(outcome.key())
                .bytea(values);
        writeFault(copy, outcome instanceof RowOutcome.Bad bad ? bad.rejection() : null, outcome.ruleError());
        writeNotes(copy, notes(entry));
    }

    private static void writeFault(CopyWriter copy, @Nullable String problem, @Nullable RuleError broken) {
        copy.text(problem == null ? null : Values.storable(problem));
        if (broken == null) {
            copy.nothing().nothing().nothing().nothing();
        } else {
            copy.text(broken.action().name())
                    .integer(broken.rules().size())
                    .text(broken.description())
                    .text(Json.write(broken.values()));
        }
    }

    /** The row's data, then its extras. */
    private void writeNotes(CopyWriter copy, List<@Nullable String> notes) {
        for (int note = 0; note <= extras; note++) {
            copy.text(note < notes.size() ? notes.get(note) : null);
        }
    }
}
