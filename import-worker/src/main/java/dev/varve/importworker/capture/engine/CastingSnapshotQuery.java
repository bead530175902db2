package dev.varve.importworker.capture.engine;

import io.debezium.bean.StandardBeanNames;
import io.debezium.bean.spi.BeanRegistry;
import io.debezium.bean.spi.BeanRegistryAware;
import io.debezium.relational.Column;
import io.debezium.relational.RelationalDatabaseSchema;
import io.debezium.relational.Table;
import io.debezium.snapshot.spi.SnapshotQuery;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes a snapshot's SELECT, with a cast for each column whose values the server or its driver would alter on the way.
 * Debezium finds the subclasses through META-INF/services.
 */
public abstract class CastingSnapshotQuery implements SnapshotQuery, BeanRegistryAware {
    private final String name;
    private final char quote;
    private @Nullable RelationalDatabaseSchema schema;

    protected CastingSnapshotQuery(String name, char quote) {
        this.name = name;
        this.quote = quote;
    }

    /** The expression that reads the column. */
    protected abstract String select(Column column, String quoted);

    /** Runs in every engine before it reads a table, DDL or the log. Debezium calls no other extension that early. */
    protected abstract void prepareEngine(BeanRegistry beans);

    @Override
    public String name() {
        return name;
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void injectBeanRegistry(BeanRegistry beans) {
        schema = beans.lookupByName(StandardBeanNames.DATABASE_SCHEMA, RelationalDatabaseSchema.class);
        prepareEngine(beans);
    }

    @Override
    public Optional<String> snapshotQuery(String quotedTable, List<String> quotedColumns) {
        RelationalDatabaseSchema known = Objects.requireNonNull(schema);
        Table table = known.tableFor(known.tableIds().stream()
                .filter(id -> id.toQuotedString(quote).equals(quotedTable))
                .findFirst()
                .orElseThrow());
        return Optional.of(quotedColumns.stream()
                .map(quoted -> select(table.columnWithName(unquote(quoted)), quoted) + " AS " + quoted)
                .collect(Collectors.joining(", ", "SELECT ", " FROM " + quotedTable)));
    }

    private String unquote(String quoted) {
        String mark = String.valueOf(quote);
        return quoted.substring(1, quoted.length() - 1).replace(mark + mark, mark);
    }
}
