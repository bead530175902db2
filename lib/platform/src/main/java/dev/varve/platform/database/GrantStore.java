package dev.varve.platform.database;

import dev.varve.platform.failure.Retry;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * Lets the roles of {@code deploy/database/roles.sql} read what a service has made for them. Default privileges can't
 * do that, since they don't tell views from tables. Where those roles don't exist, nothing is granted.
 */
public final class GrantStore {
    public static final String READER = "varve_reader";

    /** The other services' views hold uploads and messages, which a worker that talks to outside servers has no use for. */
    private static final String[] MIRROR_VIEWS = {
        "applied_model", "changed_rows", "deleted_copies", "entity_changes", "last_mirror_flush", "mirror_requests"
    };

    /**
     * The grants that are missing. Readers and the model service get what is published for users: entity tables, their
     * views, rule errors and the load log. The model service, the import worker and the load service get all other views.
     * The import worker also gets the entity tables, since imports read them. The mirror worker gets those and its few views.
     */
    private static final String MISSING = """
            SELECT format('GRANT SELECT ON %I.%I TO %I', nspname, relname, rolname)
            FROM pg_namespace n
            JOIN pg_class c ON relnamespace = n.oid AND relkind IN ('r', 'v') AND pg_get_userbyid(relowner) = current_user
            JOIN pg_roles r ON CASE
                WHEN rolname = 'varve_mirror' THEN relname = ANY(:mirrorViews) OR relkind = 'r' AND relname ~ '^cor_en_'
                WHEN rolname = 'varve_import' AND relkind = 'r' THEN relname ~ '^cor_en_'
                WHEN relname ~ '^(cor_en_|cls_en_|load_log$)' THEN rolname IN (:reader, 'varve_model')
                ELSE relkind = 'v' AND rolname IN ('varve_model', 'varve_import', 'varve_load') END
            WHERE nspname = ANY(:schemas)
              AND has_schema_privilege(r.oid, n.oid, 'USAGE') AND NOT has_table_privilege(r.oid, c.oid, 'SELECT')""";

    private GrantStore() {}

    /** Grants what is missing in those schemas. Call it in each transaction that creates a table or view for others. */
    public static void complete(Handle transaction, String... schemas) {
        transaction
                .createQuery(MISSING)
                .bind("reader", READER)
                .bind("mirrorViews", MIRROR_VIEWS)
                .bind("schemas", schemas)
                .mapTo(String.class)
                .list()
                .forEach(transaction::execute);
    }

    /** Grants what the service's migrations have created, or a restore has brought back without its grants. */
    public static void atStart(Jdbi database, String... schemas) throws InterruptedException {
        Retry.untilDone(
                "granting other roles their views",
                () -> database.useTransaction(transaction -> complete(transaction, schemas)));
    }
}
