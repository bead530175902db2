package dev.varve.mirrorworker.sync;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.varve.fold.schema.Column;
import dev.varve.mirrorworker.kind.Position;
import dev.varve.mirrorworker.row.MirroredTable;
import dev.varve.mirrorworker.row.Row;
import dev.varve.mirrorworker.row.SpooledRows;
import dev.varve.mirrorworker.row.SurrogateKeySet;
import dev.varve.model.Entity;
import dev.varve.platform.database.CopyReader;
import dev.varve.platform.database.Databases;
import dev.varve.platform.spool.SpoolFolder;
import dev.varve.platform.table.ChangeListStore;
import dev.varve.platform.table.EntityTable;
import dev.varve.platform.table.TablesInMigration;
import dev.varve.platform.table.Views;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/** Reads entity tables and their recent changes, all as of one moment. */
final class TableSnapshotStore {
    private static final int KEYS_A_QUERY = 50_000;
    private static final int LISTS_A_FETCH = 100;

    private final Handle handle;
    private final SpoolFolder spool;

    private TableSnapshotStore(Handle handle, SpoolFolder spool) {
        this.handle = handle;
        this.spool = spool;
    }

    /**
     * Runs the work in one read-only transaction, in which the tables have the columns of that model. It should do
     * nothing but read, since an apply waits for it.
     *
     * @throws TablesInMigration without waiting
     */
    static void read(Handle handle, SpoolFolder spool, List<MirroredTable> tables, Consumer<TableSnapshotStore> work) {
        List<Entity> entities = Lists.transform(tables, MirroredTable::entity);
        ChangeListStore.inSnapshot(handle, tables.get(0).model(), entities, transaction -> {
            handle.execute("SET TRANSACTION READ ONLY; SET LOCAL enable_seqscan = off");
            work.accept(new TableSnapshotStore(handle, spool));
            return true;
        });
    }

    TableVersion version(MirroredTable table) {
        return handle.select(
                        "SELECT * FROM cor.entity_changes WHERE entity = ?",
                        table.entity().id())
                .mapTo(TableVersion.class)
                .one();
    }

    /**
     * The rows that the changes after the position have touched. Empty if one of those changes has no lists, or if the
     * position is not in this table's past, as after a restore.
     */
    Optional<SurrogateKeySet> touchedSince(Position position, TableVersion now) {
        SurrogateKeySet touched = new SurrogateKeySet();
        if (position.changeNumber() == now.lastChange()) {
            return Optional.of(touched).filter(none -> position.changeId().equals(now.lastChangeId()));
        }
        String changes = "FROM " + ChangeListStore.lists(now.entity(), position.changeNumber(), now.lastChange());
        boolean whole = ChangeListStore.hasLists(handle, now.entity(), position.changeNumber(), now.lastChange())
                && handle.select("SELECT bool_or(follows = ?) IS TRUE " + changes, position.changeId())
                        .mapTo(boolean.class)
                        .one();
        if (!whole) {
            return Optional.empty();
        }
        Databases.binary(handle.select("SELECT surrogate_keys " + changes))
                .setFetchSize(LISTS_A_FETCH)
                .mapTo(long[].class)
                .forEach(touched::add);
        return Optional.of(touched);
    }

    SpooledRows allRows(MirroredTable table) {
        return spool(table, List.of("true"));
    }

    /** Those of the rows that exist. */
    SpooledRows rows(MirroredTable table, SurrogateKeySet keys) {
        return spool(
                table,
                Iterables.transform(
                        keys.batches(KEYS_A_QUERY),
                        some -> "%s = ANY(%s)"
                                .formatted(
                                        stored(table).surrogateKey(),
                                        Databases.unseen("'{" + Longs.join(",", some) + "}'", "bigint"))));
    }

    private SpooledRows spool(MirroredTable table, Iterable<String> conditions) {
        EntityTable stored = stored(table);
        String selected =
                table.columns().stream().map(column -> value(stored, column)).collect(joining(", "));
        return SpooledRows.collect(table, spool, rows -> {
            for (String condition : conditions) {
                String query = "SELECT %s FROM %s t WHERE %s ORDER BY %s"
                        .formatted(selected, stored.name(), condition, stored.surrogateKey());
                try (CopyReader reader = new CopyReader(handle, query)) {
                    while (reader.next()) {
                        rows.accept(new Row(reader.encodedRow()));
                    }
                }
            }
        });
    }

    private static String value(EntityTable table, Column column) {
        if (column.role() == Column.Role.VALID_TO && !table.schema().storesEnd()) {
            return Views.endOfVersion(table, "t");
        }
        String name = EntityTable.column(column);
        return column.type() == Column.Type.DECIMAL ? "trim_scale(" + name + ")" : name;
    }

    private static EntityTable stored(MirroredTable table) {
        return new EntityTable(table.entity(), table.model().settings());
    }
}
