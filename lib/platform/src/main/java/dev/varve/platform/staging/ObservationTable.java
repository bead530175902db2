package dev.varve.platform.staging;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.platform.database.Databases;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/**
 * Reads an entity's observations by key, and never more bytes of them than a budget or a window allows. Results are
 * read by position, since this runs for every observation.
 */
final class ObservationTable {
    /** The memory that an observation without its values takes while it is put in order. */
    private static final int WITHHELD_BYTES = 380;

    private static final String SERIALIZATION_FAILURE = "40001";

    private final Handle handle;
    private final String view;
    private final Function<String, Query> visible;

    /** Identifies a withheld observation among those of its key. Adopted rows may differ in nothing but their time. */
    private record Identity(long batch, int partition, long offset, long time, int length) {
        static Identity of(Observation withheld) {
            return new Identity(
                    withheld.batch(),
                    withheld.partition(),
                    withheld.offset(),
                    Objects.requireNonNullElse(withheld.time(), 0L),
                    withheld.withheldBytes());
        }
    }

    /** {@code visible} takes a query that ends in a condition, and leaves out the batches that don't count. */
    ObservationTable(Handle handle, String view, Function<String, Query> visible) {
        this.handle = handle;
        this.view = view;
        this.visible = visible;
    }

    /** Adds the observations of later batches than {@code after} to their keys' lists. */
    void read(Collection<String> keys, long after, MemoryBudget budget, Map<String, List<Observation>> found) {
        Consumer<Observation> add = observation ->
                Objects.requireNonNull(found.get(observation.key())).add(observation);
        if (budget.isLargest()) {
            forEach(keys, after, 0, add.andThen(observation -> budget.spend(WITHHELD_BYTES)));
            return;
        }
        forEach(keys, after, Databases.WIDE_ROW_BYTES, add.andThen(observation -> budget.spend(observation.bytes())));
        // Wide values were withheld, and can be read now that they are known to fit in the budget.
        List<String> wide = keys.stream()
                .filter(key -> anyWithheld(Objects.requireNonNull(found.get(key))))
                .toList();
        if (!wide.isEmpty()) {
            wide.forEach(key -> Objects.requireNonNull(found.get(key)).clear());
            forEach(wide, after, Integer.MAX_VALUE, add);
        }
    }

    /** The values of some of one key's withheld observations, in their order. */
    List<byte[]> valuesOf(List<Observation> withheld) {
        if (withheld.isEmpty()) {
            return List.of();
        }
        List<Identity> wanted = withheld.stream().map(Identity::of).toList();
        // IS TRUE makes PostgreSQL look each row up in a hash table, whichever joins the connection allows.
        Map<Identity, byte[]> values = visible.apply("""
                        SELECT batch, lane, "offset", micros, "values" FROM %s
                        WHERE key = :key AND "values" IS NOT NULL
                          AND ((batch, "offset", lane::bigint, coalesce(micros, 0)) IN (
                              SELECT * FROM unnest(:batches::bigint[], :offsets::bigint[], :partitions::bigint[], :times::bigint[])))
                              IS TRUE""".formatted(view))
                .bind("key", withheld.get(0).key())
                .bind("batches", array(wanted, Identity::batch))
                .bind("offsets", array(wanted, Identity::offset))
                .bind("partitions", array(wanted, Identity::partition))
                .bind("times", array(wanted, Identity::time))
                .reduceResultSet(new HashMap<>(), (found, row, context) -> {
                    byte[] bytes = row.getBytes(5);
                    found.put(
                            new Identity(row.getLong(1), row.getInt(2), row.getLong(3), row.getLong(4), bytes.length),
                            bytes);
                    return found;
                });
        return wanted.stream()
                .map(identity -> {
                    byte[] bytes = values.get(identity);
                    if (bytes == null) {
                        throw Databases.failure("a key was erased while its history was read", SERIALIZATION_FAILURE);
                    }
                    return bytes;
                })
                .toList();
    }

    /** Values longer than {@code longest} are withheld. Only inside a transaction does the driver fetch in parts. */
    private void forEach(Collection<String> keys, long after, int longest, Consumer<Observation> use) {
        String sql = """
                SELECT key, batch, import_id, kind, micros, lane, "offset", position, lifts, digest,
                       CASE WHEN octet_length("values") <= %d THEN "values" END, origin, octet_length("values")
                FROM %s WHERE key = ANY(%s) AND batch > :after""".formatted(longest, view, Databases.unseen(":keys", "text"));
        handle.useTransaction(transaction -> visible.apply(sql)
                .bind("keys", Databases.array(keys))
                .bind("after", after)
                .setFetchSize(Databases.FETCH_ROWS)
                .<@Nullable Observation>reduceResultSet(null, (previous, row, context) -> {
                    Observation next = observation(row, previous);
                    use.accept(next);
                    return next;
                }));
    }

    /** The result shares its key and origin objects with the previous one if they are equal, which saves memory. */
    private static Observation observation(ResultSet row, @Nullable Observation previous) throws SQLException {
        long micros = row.getLong(5);
        Long time = row.wasNull() ? null : micros;
        String key = row.getString(1);
        byte[] values = row.getBytes(11);
        Origin origin = Origin.fromBytes(row.getBytes(12));
        return new Observation(
                previous != null && previous.key().equals(key) ? previous.key() : key,
                row.getLong(2),
                row.getInt(3),
                Observation.Kind.of(row.getShort(4)),
                time,
                row.getInt(6),
                row.getLong(7),
                row.getBytes(8),
                row.getBoolean(9),
                (UUID) row.getObject(10),
                values,
                previous != null && Objects.equals(previous.origin(), origin) ? previous.origin() : origin,
                values == null ? row.getInt(13) : 0);
    }

    private static boolean anyWithheld(List<Observation> observations) {
        for (Observation observation : observations) {
            if (observation.withheld()) {
                return true;
            }
        }
        return false;
    }

    private static Argument array(List<Identity> identities, ToLongFunction<Identity> field) {
        return Databases.array(identities.stream().mapToLong(field).toArray());
    }
}
