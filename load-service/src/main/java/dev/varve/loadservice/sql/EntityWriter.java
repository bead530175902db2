package dev.varve.loadservice.sql;

import static java.util.stream.Collectors.joining;

import dev.varve.core.ddl.Table;
import dev.varve.core.fold.RowHash;
import dev.varve.core.fold.TableRow;
import dev.varve.core.model.Entity;
import dev.varve.core.model.Property;
import dev.varve.core.model.Scd;
import dev.varve.core.value.Times;
import dev.varve.platform.sql.CopyWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jdbi.v3.core.Handle;

/** Writes an entity's table in bulk. */
public final class EntityWriter {
    private final Handle handle;
    private final Table table;
    private final long clock;
    private final List<Field> fields = new ArrayList<>();

    /**
     * Rows to write.
     *
     * @param moved those of the rewritten rows whose start changes
     * @param ended rows of which only the end changes
     */
    public record Changes(
            List<TableRow> removed,
            List<TableRow> rewritten,
            List<TableRow> moved,
            List<TableRow> ended,
            List<TableRow> inserted) {
        public Changes() {
            this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        }
    }

    private record Field(String column, BiConsumer<CopyWriter, TableRow> write) {}

    EntityWriter(Handle handle, Table table, long clock) {
        this.handle = handle;
        this.table = table;
        this.clock = clock;
        Entity entity = table.entity();
        add(table.surrogateKey(), (copy, row) -> copy.bigint(row.surrogateKey()));
        for (Property property : entity.properties()) {
            int slot = entity.properties().indexOf(property);
            add(Table.column(property), (copy, row) -> copy.value(property.type(), row.values()[slot]));
        }
        add(Table.SOURCE_SYSTEM, (copy, row) -> copy.text(row.values()[row.values().length - 1]));
        entity.relationships().forEach(relationship -> {
            int index = entity.relationships().indexOf(relationship);
            add(Table.column(relationship), (copy, row) -> copy.bigint(row.references()[index]));
        });
        if (entity.historized()) {
            add(Table.FROM, (copy, row) -> copy.timestamp(row.from()));
        }
        if (table.storesEnd()) {
            add(Table.TO, (copy, row) -> copy.timestamp(row.to()));
        }
        if (RowHash.stored(entity, Scd.SCD1)) {
            add(Table.SCD1_HASH, (copy, row) -> copy.bytea(row.scd1Hash()));
        }
        if (RowHash.stored(entity, Scd.SCD2)) {
            add(Table.SCD2_HASH, (copy, row) -> copy.bytea(row.scd2Hash()));
        }
        add(Table.EFFECTIVE, (copy, row) -> copy.timestamp(row.effective()));
        add(Table.DELETED, (copy, row) -> copy.bool(row.deleted()));
        add(Table.UPDATED, (copy, row) -> copy.timestamp(clock));
        add(Table.LOADED, (copy, row) -> copy.timestamp(clock));
    }

    /** In an order in which no two rows of a key ever share a start. */
    public void write(Changes changes) {
        execute("DELETE FROM %s WHERE %s = ANY(?)", changes.removed());
        execute(
                "UPDATE %s SET " + Table.FROM
                        + " = timestamp '10000-01-01' + %2$s * interval '1 microsecond' WHERE %2$s = ANY(?)",
                changes.moved());
        rewrite(changes.rewritten());
        end(changes.ended());
        copy(table.name(), changes.inserted());
    }

    /** For filling the empty table: building an index once is far cheaper than keeping it up. */
    public void withoutIndexes(Runnable fill) {
        table.indexes().forEach(index -> handle.execute(index.drop()));
        Optional<String> primaryKey = freePrimaryKey();
        primaryKey.ifPresent(name -> handle.execute("ALTER TABLE " + table.name() + " DROP CONSTRAINT " + name));
        fill.run();
        // An index can't be built while checks of foreign keys are pending.
        handle.execute("SET CONSTRAINTS ALL IMMEDIATE");
        handle.execute("SET CONSTRAINTS ALL DEFERRED");
        primaryKey.ifPresent(name -> handle.execute("ALTER TABLE %s ADD CONSTRAINT %s PRIMARY KEY (%s)"
                .formatted(table.name(), name, table.surrogateKey())));
        table.indexes().forEach(index -> handle.execute(index.create()));
    }

    /** The primary key's name, unless a foreign key, a view or replication depends on it. */
    private Optional<String> freePrimaryKey() {
        return handle.select("""
                        SELECT quote_ident(conname) FROM pg_constraint c JOIN pg_index i ON i.indexrelid = c.conindid
                        WHERE conrelid = ?::regclass AND contype = 'p' AND NOT indisreplident AND NOT EXISTS (
                            SELECT FROM pg_depend WHERE deptype = 'n' AND (refclassid, refobjid) IN (
                                ('pg_constraint'::regclass, c.oid), ('pg_class'::regclass, c.conindid)))""", table.name()).mapTo(String.class).findOne();
    }

    private void rewrite(List<TableRow> rows) {
        if (rows.isEmpty()) {
            return;
        }
        handle.execute("CREATE TEMP TABLE rewritten (LIKE " + table.name() + ")");
        copy("rewritten", rows);
        List<Field> changing = fields.subList(1, fields.size() - 1);
        handle.execute(update("(%s) = (%s)".formatted(columns("", changing), columns("r.", changing)), "rewritten r"));
        handle.execute("DROP TABLE rewritten");
    }

    /** The commonest change, which needs no table of its own. */
    private void end(List<TableRow> rows) {
        if (!rows.isEmpty()) {
            handle.execute(
                    update(
                            Table.TO + " = " + timestamp("r.bg_end") + ", " + Table.UPDATED + " = ?::timestamp",
                            "unnest(?, ?) r (" + table.surrogateKey() + ", bg_end)"),
                    Times.text(clock),
                    surrogateKeys(rows),
                    rows.stream().mapToLong(TableRow::to).toArray());
        }
    }

    /** Whole days go apart, since an interval is multiplied in floating point. */
    private static String timestamp(String micros) {
        return "date 'epoch' + (%1$s / 86400000000)::int + %1$s %% 86400000000 * interval '1 microsecond'"
                .formatted(micros);
    }

    /** Goes by each row's address, which leaves the planner no way to scan the table, whatever its statistics say. */
    private String update(String assignments, String source) {
        return """
                UPDATE %1$s t SET %2$s
                FROM (SELECT r.*, (SELECT ctid FROM %1$s s WHERE s.%4$s = r.%4$s) AS bg_address FROM %3$s OFFSET 0) r
                WHERE t.ctid = r.bg_address""".formatted(table.name(), assignments, source, table.surrogateKey());
    }

    private void copy(String target, List<TableRow> rows) {
        if (!rows.isEmpty()) {
            CopyWriter.copy(handle, target + " (" + columns("", fields) + ")", copy -> {
                for (TableRow row : rows) {
                    copy.row();
                    for (Field field : fields) {
                        field.write().accept(copy, row);
                    }
                }
            });
        }
    }

    private void execute(String template, List<TableRow> rows) {
        if (!rows.isEmpty()) {
            handle.execute(template.formatted(table.name(), table.surrogateKey()), (Object) surrogateKeys(rows));
        }
    }

    private void add(String column, BiConsumer<CopyWriter, TableRow> write) {
        fields.add(new Field(column, write));
    }

    private static long[] surrogateKeys(List<TableRow> rows) {
        return rows.stream().mapToLong(TableRow::surrogateKey).toArray();
    }

    private static String columns(String prefix, List<Field> some) {
        return some.stream().map(field -> prefix + field.column()).collect(joining(", "));
    }
}
