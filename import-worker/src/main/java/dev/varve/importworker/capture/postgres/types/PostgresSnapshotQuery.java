package dev.varve.importworker.capture.postgres.types;

import dev.varve.importworker.capture.engine.CastingSnapshotQuery;
import dev.varve.importworker.capture.mysql.types.DebeziumInternals;
import io.debezium.bean.StandardBeanNames;
import io.debezium.bean.spi.BeanRegistry;
import io.debezium.connector.postgresql.PgOid;
import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.relational.Column;
import java.util.Map;

/**
 * Has intervals and hstores read as text. The driver takes an infinite interval for zero and fails on a very long one,
 * and makes a Java map of a domain over hstore.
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
     * Debezium looks up a column's type by its name, and first in the table's schema. There it would find the row type
     * of any table that is called {@code money} or {@code date}.
     */
    @Override
    protected void prepareEngine(BeanRegistry beans) {
        TypeRegistry types = beans.lookupByName(StandardBeanNames.JDBC_CONNECTION, PostgresConnection.class)
                .getTypeRegistry();
        hstore = types.hstoreOid();
        Map<String, PostgresType> byName = DebeziumInternals.typesByName(types);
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
}
