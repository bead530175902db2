package dev.varve.importworker.file.shape;

import static dev.varve.importworker.file.mapped.FileRowStore.extra;
import static java.util.stream.Collectors.joining;

import dev.varve.importworker.file.mapped.FileRowStore;
import dev.varve.model.Mapping.Aggregate;
import dev.varve.model.value.ValueType;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What can become of a file's rows that share a key, and under {@code time:} a time. */
public final class RepeatedKeyStore {
    private final FileRowStore rows;

    /** Sorts by one of the rows' extras, with nulls last. */
    public record Order(int extra, ValueType type, boolean descending) {}

    /** Makes one value of one of the rows' extras. */
    public record Total(int extra, ValueType type, Aggregate aggregate) {}

    public RepeatedKeyStore(FileRowStore rows) {
        this.rows = rows;
    }

    /** Keeps the first of the rows that have one value in that extra. */
    public void keepDistinct(int fingerprint) {
        execute("""
                DELETE FROM file_row WHERE ctid = ANY (ARRAY(
                    SELECT id FROM (
                        SELECT ctid AS id, row_number() OVER (PARTITION BY key, %s ORDER BY line) AS place
                        FROM file_row) ranked
                    WHERE place > 1))""".formatted(extra(fingerprint)));
    }

    /**
     * Keeps each key's first row; ties go by its line and then its partners'. Bad rows stay to be reported, and no later
     * row stands in for one that is first.
     */
    public void keepFirst(List<Order> orders, int joins) {
        String partners = IntStream.range(0, joins)
                .mapToObj(join -> ", " + typed(join, ValueType.INTEGER))
                .collect(joining());
        String order = orders.stream()
                .map(by -> typed(by.extra(), by.type()) + (by.descending() ? " DESC" : "") + " NULLS LAST, ")
                .collect(joining());
        execute("""
                DELETE FROM file_row WHERE ctid = ANY (ARRAY(
                    SELECT id FROM (
                        SELECT ctid AS id, problem,
                               row_number() OVER (PARTITION BY key, micros ORDER BY %s line%s) AS place
                        FROM file_row) ranked
                    WHERE place > 1 AND problem IS NULL))""".formatted(order, partners));
    }

    /**
     * Makes bad rows of all that share a key, and returns whether there were any.
     *
     * @param key what the key is called in messages
     * @param joins their aliases; the line of a row's partner in each is one of its first extras
     */
    public boolean mark(String key, List<String> joins) {
        String culprit = IntStream.range(0, joins.size())
                .mapToObj(join -> " WHEN count(DISTINCT (line%s)) > count(DISTINCT line) THEN %d"
                        .formatted(
                                IntStream.rangeClosed(0, join)
                                        .mapToObj(earlier -> ", " + extra(earlier))
                                        .collect(joining()),
                                join + 1))
                .collect(joining());
        return rows.marked(rows.scratch()
                .handle()
                .createUpdate("""
                        UPDATE file_row r SET problem = CASE
                            WHEN culprit IS NOT NULL THEN format(
                                'the join %%s finds several partners, which makes %%s rows of the key %%s ''%%s''',
                                (:joins)[culprit], copies, :key, left(r.key, 80))
                            ELSE format(
                                'the key %%s ''%%s'' is repeated%%s: in lines %%s and %%s%%s',
                                :key, left(r.key, 80), CASE WHEN r.micros IS NOT NULL THEN ' at one time' END,
                                first_line, last_line, CASE WHEN copies > 2 THEN ', and ' || copies - 2 || ' between' END)
                            END
                        FROM (SELECT key, micros, count(*) AS copies, min(line) AS first_line, max(line) AS last_line,
                                     CASE WHEN false THEN 0%s END AS culprit
                              FROM file_row GROUP BY key, micros HAVING count(*) > 1) repeated
                        WHERE r.key = repeated.key AND r.micros IS NOT DISTINCT FROM repeated.micros
                          AND r.problem IS NULL""".formatted(culprit))
                .bind("key", key)
                .bindArray("joins", String.class, joins)
                .execute());
    }

    /**
     * Takes the good rows out of the table and gives one row for each key, in the file's order: its first line, and
     * the totals.
     */
    public <T> Iterator<T> aggregate(List<Total> totals, long widestRow, BiFunction<Long, @Nullable String[], T> row) {
        String columns =
                totals.stream().map(total -> ", " + total(total) + "::text").collect(joining());
        Iterator<T> groups = rows.scratch()
                .cursor(
                        "SELECT min(line)%s FROM file_row WHERE problem IS NULL GROUP BY key ORDER BY 1"
                                .formatted(columns),
                        widestRow,
                        (result, context) -> {
                            @Nullable String[] cells = new String[totals.size()];
                            for (int cell = 0; cell < cells.length; cell++) {
                                cells[cell] = result.getString(cell + 2);
                            }
                            return row.apply(result.getLong(1), cells);
                        });
        execute("DELETE FROM file_row WHERE problem IS NULL");
        return groups;
    }

    private static String total(Total total) {
        return total.aggregate() + "(" + typed(total.extra(), total.type()) + ")";
    }

    /** The canonical text of the other types sorts as their values do. */
    private static String typed(int extra, ValueType type) {
        return extra(extra) + (type == ValueType.INTEGER || type == ValueType.DECIMAL ? "::numeric" : "");
    }

    private void execute(String sql) {
        rows.scratch().handle().execute(sql);
    }
}
