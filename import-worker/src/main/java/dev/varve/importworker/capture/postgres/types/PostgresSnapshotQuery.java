package dev.varve.importworker.capture.postgres.types;

import dev.varve.importworker.capture.engine.CastingSnapshotQuery;
import io.debezium.bean.StandardBeanNames;
import io.debezium.bean.spi.BeanRegistry;
import io.debezium.connector.postgresql.PgOid;
import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.relational.Column;
import java.util.Map;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.FieldUtils;

/**
 * Makes a snapshot read intervals and hstores as text. The driver takes an infinite interval for zero, fails on a very
 * long one, and turns a domain over hstore into a Java map.
 */
public final class PostgresSnapshotQuery extends CastingSnapshotQuery {
    public static final String NAME = "varve-postgres";

    /** The setting that says whether the engine reads the log. */
    public static final String READS_LOG = "varve.reads.log";

    private boolean readsLog;
    private int hstore;

    public PostgresSnapshotQuery() {
        super(NAME, '"');
    }

    @Override
    public void configure(Map<String, ?> settings) {
        readsLog = "true".equals(settings.get(READS_LOG));
    }

    /**
     * Makes built-in types win over tables of the same name. Debezium looks up a column's type by name, first in the
     * table's schema, where it would find the row type of any table called {@code money} or {@code date}.
     */
    @Override
    protected void prepareEngine(BeanRegistry beans) {
        TypeRegistry types = beans.lookupByName(StandardBeanNames.JDBC_CONNECTION, PostgresConnection.class)
                .getTypeRegistry();
        hstore = types.hstoreOid();
        Map<String, PostgresType> byName = typesByName(types);
        Map<String, PostgresType> asFound = Map.copyOf(byName);
        byName.replaceAll((name, found) -> {
            PostgresType type = asFound.getOrDefault("pg_catalog." + found.getName(), found);
            // In the log the name only chooses a value's parser, and the column keeps its type.
            return readsLog && type.getRootType().getOid() == PgOid.INTERVAL ? types.get(PgOid.TEXT) : type;
        });
    }

    @Override
    protected String select(Column column, String quoted) {
        return column.nativeType() == PgOid.INTERVAL || column.nativeType() == hstore ? quoted + "::text" : quoted;
    }

    /** A private field, for want of an extension point. If an upgrade renames it, PostgresValuesTest fails. */
    @SuppressWarnings("unchecked")
    private static Map<String, PostgresType> typesByName(TypeRegistry types) {
        return (Map<String, PostgresType>) Failable.get(() -> FieldUtils.readField(types, "nameToType", true));
    }
}
