package dev.varve.importworker.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import dev.varve.core.fold.Layout;
import dev.varve.core.fold.Observation.Kind;
import dev.varve.core.fold.RowCodec;
import dev.varve.core.message.Json;
import dev.varve.core.model.Entity;
import dev.varve.core.model.Rule;
import dev.varve.core.value.Values;
import dev.varve.importworker.mapping.RuleError;
import dev.varve.platform.sql.CopyWriter;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The temporary table {@code file_row}: a file's mapped rows, the bad ones too, on their way to staging. */
public final class FileRows {
    /** Holds for the rows of {@code file_row} that are loaded. */
    static final String GOOD = "problem IS NULL AND (rule_action IS NULL OR rule_action = '" + Rule.Action.WARN + "')";

    private static final String PLAIN_COLUMNS = "line, key, micros, digest, \"values\"";
    private static final String FURTHER_COLUMNS = ", problem, data, rule_action, rule_count, rule_names, rule_values";

    private final Scratch scratch;
    private final RowCodec codec;
    private final int extras;
    private boolean faulty;

    /**
     * One row.
     *
     * @param values by the slots of the entity's layout; null where they won't be staged
     * @param problem why it is a bad row
     * @param data the row as the file has it, if it may become a reject
     * @param extras what later steps sort, compare or aggregate by, for the columns {@link #extra}
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
    public record Entry(
            long line,
            @Nullable String key,
            @Nullable Long micros,
            @Nullable String @Nullable [] values,
            @Nullable String problem,
            @Nullable RuleError broken,
            @Nullable String data,
            List<@Nullable String> extras) {}

    /** Makes the table, in place of any before it. */
    public FileRows(Scratch scratch, Entity entity, int extras) {
        this.scratch = scratch;
        this.codec = new RowCodec(new Layout(entity));
        this.extras = extras;
        scratch.handle().execute("DROP TABLE IF EXISTS pg_temp.file_row");
        scratch.handle().execute("""
                CREATE TEMP TABLE file_row (
                    line bigint, micros bigint, digest uuid, key text COLLATE "C", "values" bytea,
                    problem text, data text, rule_action text, rule_count int, rule_names text, rule_values text%s)""".formatted(extraColumns(" text COLLATE \"C\"")));
    }

    static String extra(int index) {
        return "extra_" + index;
    }

    public void add(List<Entry> entries) {
        boolean faults = entries.stream().anyMatch(entry -> entry.problem() != null || entry.broken() != null);
        boolean further = faults || entries.stream().anyMatch(entry -> entry.data() != null);
        faulty |= faults;
        String target = "file_row (" + PLAIN_COLUMNS + (further ? FURTHER_COLUMNS : "") + extraColumns("") + ")";
        scratch.copy(target, copy -> {
            for (Entry entry : entries) {
                byte[] values = entry.values() == null ? null : codec.encode(entry.values());
                copy.row()
                        .bigint(entry.line())
                        .text(entry.key())
                        .nullableBigint(entry.micros())
                        .uuid(values == null ? null : digest(values))
                        .bytea(values);
                if (further) {
                    writeFurther(copy, entry);
                }
                for (int extra = 0; extra < extras; extra++) {
                    copy.text(extra < entry.extras().size() ? entry.extras().get(extra) : null);
                }
            }
        });
    }

    /** Stages the good rows. A key that has none is marked as held, so that {@code clear} leaves it alone. */
    public void stage(BatchWriter batch, FileBatch.Spec spec) {
        String good = """
                SELECT line, line AS "offset", key, %d::smallint AS kind, micros, digest, "values" FROM file_row""".formatted(Kind.STATED.code());
        String all = """
                %s WHERE %s
                UNION ALL
                SELECT min(line), min(line), key, %d::smallint, NULL, NULL, NULL FROM file_row
                WHERE key IN (SELECT key FROM file_row WHERE NOT (%2$s))
                GROUP BY key HAVING NOT bool_or(%2$s)""".formatted(good, GOOD, Kind.KEPT.code());
        batch.transaction().execute("CREATE TEMP VIEW file_observation AS " + (faulty ? all : good));
        FileBatch.stage(batch, "file_observation", spec);
    }

    Scratch scratch() {
        return scratch;
    }

    /** Whether a row may be bad or have broken a rule. If not, no query need look for one. */
    boolean faulty() {
        return faulty;
    }

    /** Takes the number of rows that a statement gave a problem. */
    boolean marked(int rows) {
        faulty |= rows > 0;
        return rows > 0;
    }

    private String extraColumns(String type) {
        return IntStream.range(0, extras)
                .mapToObj(index -> ", " + extra(index) + type)
                .collect(joining());
    }

    private static void writeFurther(CopyWriter copy, Entry entry) {
        copy.text(entry.problem() == null ? null : Values.storable(entry.problem()))
                .text(entry.data());
        RuleError broken = entry.broken();
        if (broken == null) {
            copy.nothing().nothing().nothing().nothing();
        } else {
            copy.text(broken.action().name())
                    .integer(broken.rules().size())
                    .text(broken.description())
                    .text(Json.write(broken.values()));
        }
    }

    private static UUID digest(byte[] values) {
        ByteBuffer hash = ByteBuffer.wrap(Hashing.sha256().hashBytes(values).asBytes());
        return new UUID(hash.getLong(), hash.getLong());
    }
}
