package dev.varve.importworker.capture.postgres;

import static dev.varve.platform.table.EntityTable.quote;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The grants and the publication that the tables' owner must make before Varve's user can capture them.
 *
 * @param tables those that need it
 * @param message ends with all the SQL, which the owner can run as it stands
 */
record PostgresSetup(List<PostgresRelation> tables, String message) {
    static PostgresSetup of(List<PostgresRelation> found, String user, Publication publication) throws SQLException {
        List<PostgresRelation> publishable = found.stream()
                .filter(PostgresRelation::publishable)
                .sorted(Comparator.comparing(PostgresRelation::sqlName))
                .toList();
        List<PostgresRelation> toGrant =
                publishable.stream().filter(table -> !table.readable()).toList();
        List<PostgresRelation> toPublish = forOwnerToPublish(publishable, publication);
        List<String> parts = new ArrayList<>();
        if (!toGrant.isEmpty()) {
            parts.add("The user '%s' may not read %s.".formatted(user, describe(toGrant)));
        }
        if (toPublish.isEmpty()) {
            parts.add("Run");
        } else {
            parts.add(("The user '%s' may not publish %s, which takes owning the table and the publication, and CREATE"
                            + " on the database. Grant it those, or let the owner run")
                    .formatted(user, describe(toPublish)));
        }
        if (!toGrant.isEmpty()) {
            parts.add(grants(toGrant, user));
        }
        if (!toPublish.isEmpty()) {
            parts.add(publication.statementToAdd(sqlNames(toPublish)));
        }
        return new PostgresSetup(
                publishable.stream()
                        .filter(table -> toGrant.contains(table) || toPublish.contains(table))
                        .toList(),
                String.join(" ", parts));
    }

    /** Whoever creates the publication owns it. Once that is someone else, the user can't add even its own tables. */
    private static List<PostgresRelation> forOwnerToPublish(List<PostgresRelation> publishable, Publication publication)
            throws SQLException {
        List<PostgresRelation> unpublished =
                publishable.stream().filter(table -> !table.published()).toList();
        List<PostgresRelation> ofOthers =
                unpublished.stream().filter(table -> !table.owned()).toList();
        boolean mayAddOwn = publication.mayAlter() && (ofOthers.isEmpty() || publication.exists());
        return mayAddOwn ? ofOthers : unpublished;
    }

    private static String grants(List<PostgresRelation> tables, String user) {
        String schemas =
                tables.stream().map(PostgresRelation::sqlSchema).distinct().collect(Collectors.joining(", "));
        return "GRANT USAGE ON SCHEMA %s TO %s; GRANT SELECT ON %3$s TO %2$s;"
                .formatted(schemas, quote(user), String.join(", ", sqlNames(tables)));
    }

    private static List<String> sqlNames(List<PostgresRelation> tables) {
        return tables.stream().map(PostgresRelation::sqlName).toList();
    }

    private static String describe(List<PostgresRelation> tables) {
        return tables.size() == 1 ? "the table '" + tables.get(0).name() + "'" : tables.size() + " tables";
    }
}
