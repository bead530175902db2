package dev.varve.importworker.sql.file;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Joins files in temporary tables, so that none need fit in memory. Side 0 is the primary file. */
public final class JoinSides {
    private final Scratch scratch;
    private final List<Long> widest = new ArrayList<>();

    /** A row of one side. Its content is not looked into. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
    public record Part(long line, byte[] content) {}

    /** A row with the values that it is joined by, of which null matches nothing. */
    public record Keyed(Part part, List<byte @Nullable []> keys) {}

    /** One of a side's keys. */
    public record Key(int side, int index) {
        private String sql() {
            return "side_" + side + ".key_" + index;
        }
    }

    public record Equal(Key left, Key right) {}

    public JoinSides(Scratch scratch) {
        this.scratch = scratch;
    }

    /** Starts the next side, whose rows have that many keys. */
    public void next(int keys) {
        String columns = IntStream.range(0, keys)
                .mapToObj(key -> ", key_" + key + " bytea")
                .collect(joining());
        scratch.handle()
                .execute("CREATE TEMP TABLE side_%d (line bigint, content bytea%s)".formatted(widest.size(), columns));
        widest.add(0L);
    }

    /** Adds rows to the latest side. */
    public void add(List<Keyed> rows) {
        int side = widest.size() - 1;
        rows.forEach(
                row -> widest.set(side, Math.max(widest.get(side), row.part().content().length)));
        scratch.copy("side_" + side, copy -> {
            for (Keyed row : rows) {
                copy.row().bigint(row.part().line()).bytea(row.part().content());
                row.keys().forEach(copy::bytea);
            }
        });
    }

    /** Left joins, one for each side after the first, in the files' order. A missing partner is null. */
    public Iterator<@Nullable Part[]> join(List<List<Equal>> joins) {
        List<String> sides = IntStream.range(0, widest.size())
                .mapToObj(side -> "side_" + side)
                .toList();
        StringBuilder from = new StringBuilder(sides.get(0));
        for (int join = 0; join < joins.size(); join++) {
            from.append(" LEFT JOIN ")
                    .append(sides.get(join + 1))
                    .append(joins.get(join).stream()
                            .map(equal ->
                                    equal.left().sql() + " = " + equal.right().sql())
                            .collect(joining(" AND ", " ON ", "")));
        }
        scratch.handle().execute("ANALYZE " + String.join(", ", sides));
        String query = "SELECT %s FROM %s ORDER BY %s"
                .formatted(
                        sides.stream()
                                .map(side -> side + ".line, " + side + ".content")
                                .collect(joining(", ")),
                        from,
                        sides.stream().map(side -> side + ".line").collect(joining(", ")));
        return scratch.cursor(query, widest.stream().mapToLong(bytes -> bytes).sum(), (row, context) -> {
            @Nullable Part[] parts = new Part[sides.size()];
            for (int side = 0; side < parts.length; side++) {
                byte[] content = row.getBytes(2 * side + 2);
                parts[side] = content == null ? null : new Part(row.getLong(2 * side + 1), content);
            }
            return parts;
        });
    }
}
