package dev.varve.platform.erasure;

import java.util.List;
import org.jdbi.v3.core.Handle;

/** Removes erased values from the planner's statistics, which keep samples of a table until it is analyzed again. */
public final class PlannerStatisticsStore {
    private PlannerStatisticsStore() {}

    /** This service's tables in those schemas, except entity tables and staging's tables of observations. */
    public static List<String> sharedTables(Handle handle, String... schemas) {
        return handle.createQuery("""
                        SELECT oid::regclass::text FROM pg_class
                        WHERE relkind = 'r' AND relnamespace::regnamespace::text = ANY(:schemas)
                          AND relname !~ '^(cor_en_|observation_)' AND pg_has_role(relowner, 'USAGE')
                        ORDER BY oid""")
                .bind("schemas", schemas)
                .mapTo(String.class)
                .list();
    }

    /**
     * Replaces the table's statistics by ones that lack the rows which this transaction has deleted or changed. It
     * blocks no reader or writer. Call it last in the transaction, since other erasures wait from here until the
     * commit.
     */
    public static void renew(Handle transaction, String table) {
        // Without the lock, autovacuum could sample the rows now, and store that sample after the commit.
        transaction.execute("LOCK TABLE " + table + " IN SHARE UPDATE EXCLUSIVE MODE");
        // ANALYZE alone would keep what it doesn't replace, which in an empty table is everything.
        if (clearColumns(transaction, table) == 0) {
            return;
        }
        if (transaction
                .select("SELECT EXISTS (SELECT FROM " + table + ")")
                .mapTo(boolean.class)
                .one()) {
            transaction.execute("ANALYZE " + table);
        } else {
            clearExtended(transaction, table);
        }
    }

    /** Clears the statistics of the table's columns and index expressions, and returns how many there were. */
    private static int clearColumns(Handle transaction, String table) {
        return transaction
                .createQuery("""
                        WITH gathered AS MATERIALIZED (
                            SELECT schemaname::text, tablename::text, attname::text, inherited
                            FROM pg_class c
                            JOIN pg_namespace n ON n.oid = relnamespace
                            JOIN pg_stats ON schemaname = nspname AND tablename = relname
                            WHERE c.oid = ANY(:table::regclass::oid || ARRAY(
                                SELECT indexrelid FROM pg_index WHERE indrelid = :table::regclass)))
                        SELECT pg_clear_attribute_stats(schemaname, tablename, attname, inherited)::text FROM gathered""")
                .bind("table", table)
                .mapTo(String.class)
                .list()
                .size();
    }

    /** PostgreSQL 18 has no function that clears extended statistics, so each is dropped and created again. */
    private static void clearExtended(Handle transaction, String table) {
        transaction.select("""
                        SELECT format('DROP STATISTICS %s.%I; %s', stxnamespace::regnamespace, stxname,
                                      pg_get_statisticsobjdef(oid))
                        FROM pg_statistic_ext
                        WHERE stxrelid = ?::regclass
                          AND pg_has_role(stxowner, 'USAGE') AND has_schema_privilege(stxnamespace, 'CREATE')""", table).mapTo(String.class).list().forEach(transaction::execute);
    }
}
