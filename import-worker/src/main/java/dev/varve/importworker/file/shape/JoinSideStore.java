package dev.varve.importworker.file.shape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.varve.files.content.FileRow;
import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.mapping.join.JoinEquality;
import dev.varve.model.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins files in temporary tables, so that none need fit in memory. Side 0 is the primary file. */
final class JoinSideStore {
    private static final String ROW_COLUMNS = "%s.line AS %s_line, %s.content AS %s_content";

    private final ScratchStore scratch;
    /** For each side, the bytes of its largest row. */
    private final List<Long> widest = new ArrayList<>();

    /** A row's cells as they wait in the database, in JSON. */
    private record StoredRow(
            List<@Nullable String> cells,
            List<Integer> typed,
            @Nullable String defect) {}

    /** One of the values that a side's rows are joined by. */
    record Key(int side, int index) {
        private String sql() {
            return "side_" + side + ".key_" + index;
        }
    }

    record Equal(Key left, Key right) {}

    /** What one join compares. The caller leaves out the rows for which an inner one finds no partner. */
    record Condition(List<Equal> pairs, boolean inner) {}

    /** A row of the sides before a join, and how many partners it finds there. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Multiplied(@Nullable FileRow[] parts, long partners) {}

    JoinSideStore(ScratchStore scratch) {
        this.scratch = scratch;
    }

    /** Starts the next side, whose rows have that many keys. */
    void addSide(int keys) {
        String columns = IntStream.range(0, keys)
                .mapToObj(key -> ", key_" + key + " bytea")
                .collect(joining());
        scratch.handle()
                .execute("CREATE TEMP TABLE side_%d (line bigint, content bytea%s)".formatted(widest.size(), columns));
        widest.add(0L);
    }

    /** Adds rows to the latest side. They are joined by the cells with those indexes, of which a null matches nothing. */
    void addRows(List<FileRow> rows, List<Integer> keyCells) {
        int side = widest.size() - 1;
        List<byte[]> contents = rows.stream().map(JoinSideStore::encode).toList();
        contents.forEach(content -> widest.set(side, Math.max(widest.get(side), content.length)));
        scratch.copy("side_" + side, copy -> {
            for (int index = 0; index < rows.size(); index++) {
                copy.row().bigint(rows.get(index).line()).bytea(contents.get(index));
                for (int key : keyCells) {
                    String cell = rows.get(index).cell(key);
                    copy.bytea(
                            cell == null
                                    ? null
                                    : JoinEquality.FILE_CELLS.key(cell).getBytes(UTF_8));
                }
            }
        });
    }

    /** Call it when all sides are complete. */
    void analyze() {
        scratch.handle().execute("ANALYZE " + eachSide(widest.size(), "%s"));
    }

    /**
     * The joined rows in the files' order, each with one element for each side. All joins are left joins here, so a
     * missing partner is null.
     */
    Iterator<@Nullable FileRow[]> join(List<Condition> joins) {
        int sides = widest.size();
        String query = "SELECT %s FROM %s ORDER BY %s"
                .formatted(eachSide(sides, ROW_COLUMNS), from(joins), eachSide(sides, "%s.line"));
        return scratch.cursor(
                query, widest.stream().mapToLong(bytes -> bytes).sum(), (row, context) -> parts(row, sides));
    }

    /** How many rows the last of these joins adds through rows with several partners. It doesn't make those rows. */
    long addedRows(List<Condition> joins) {
        return scratch.handle()
                .createQuery("SELECT coalesce(sum(partners - 1), 0) FROM " + multipliedRows(joins))
                .mapTo(long.class)
                .one();
    }

    /** The first of the rows that find the most partners in the last of these joins, which must add rows. */
    Multiplied mostMultiplied(List<Condition> joins) {
        int sides = joins.size();
        return scratch.handle()
                .createQuery("SELECT %s, partners FROM %s ORDER BY partners DESC, %s LIMIT 1"
                        .formatted(eachSide(sides, ROW_COLUMNS), multipliedRows(joins), eachSide(sides, "%s.line")))
                .map((row, context) -> new Multiplied(parts(row, sides), row.getLong("partners")))
                .one();
    }

    /** The rows before the last join that find several partners in it, with their number as {@code partners}. */
    private static String multipliedRows(List<Condition> joins) {
        int last = joins.size() - 1;
        String keys = joins.get(last).pairs().stream()
                .map(equal -> "key_" + equal.right().index())
                .collect(joining(", "));
        return "%1$s JOIN (SELECT %2$s, count(*) AS partners FROM side_%3$d GROUP BY %2$s HAVING count(*) > 1) side_%3$d ON %4$s"
                .formatted(from(joins.subList(0, last)), keys, last + 1, on(joins, last));
    }

    private static String from(List<Condition> joins) {
        return IntStream.range(0, joins.size())
                .mapToObj(join -> " LEFT JOIN side_" + (join + 1) + " ON " + on(joins, join))
                .collect(joining("", "side_0", ""));
    }

    /** The SQL condition of one join. A row that an earlier inner join leaves out gets no more partners. */
    private static String on(List<Condition> joins, int join) {
        return Stream.concat(
                        joins.get(join).pairs().stream()
                                .map(equal -> equal.left().sql() + " = "
                                        + equal.right().sql()),
                        IntStream.range(0, join)
                                .filter(earlier -> joins.get(earlier).inner())
                                .mapToObj(earlier -> "side_" + (earlier + 1) + ".line IS NOT NULL"))
                .collect(joining(" AND "));
    }

    /** The template with each of the first sides' tables, separated by commas. */
    private static String eachSide(int sides, String template) {
        return IntStream.range(0, sides)
                .mapToObj(side -> template.replace("%s", "side_" + side))
                .collect(joining(", "));
    }

    private static @Nullable FileRow[] parts(ResultSet row, int sides) throws SQLException {
        @Nullable FileRow[] parts = new FileRow[sides];
        for (int side = 0; side < sides; side++) {
            byte[] content = row.getBytes("side_" + side + "_content");
            parts[side] = content == null ? null : decode(row.getLong("side_" + side + "_line"), content);
        }
        return parts;
    }

    private static byte[] encode(FileRow row) {
        try {
            return Json.MAPPER.writeValueAsBytes(new StoredRow(
                    Arrays.asList(row.cells()), row.typed().stream().boxed().toList(), row.defect()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static FileRow decode(long line, byte[] content) {
        try {
            StoredRow stored = Json.MAPPER.readValue(content, StoredRow.class);
            BitSet typed = new BitSet();
            stored.typed().forEach(typed::set);
            return new FileRow(line, stored.cells().toArray(String[]::new), typed, stored.defect(), List.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
