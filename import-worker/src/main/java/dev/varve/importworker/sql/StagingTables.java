package dev.varve.importworker.sql;

import static dev.varve.platform.sql.Databases.quote;
import static java.util.stream.Collectors.joining;

import dev.varve.core.model.Entity;
import dev.varve.core.model.Model;
import dev.varve.core.model.Names;
import jakarta.inject.Singleton;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Gives each entity of the model its staging table and its view of rule errors, and drops those of deleted ones. */
@Singleton
public class StagingTables {
    private final StagingDatabase database;

    StagingTables(StagingDatabase database) {
        this.database = database;
    }

    /** Does nothing where another worker has followed this version or a later one. */
    public void follow(Model model) {
        database.jdbi().useTransaction(transaction -> {
            if (transaction.execute(
                            "UPDATE stg.model SET version = ? WHERE version < ?", model.version(), model.version())
                    == 0) {
                return;
            }
            List<Integer> known = transaction
                    .createQuery("SELECT id FROM stg.entity ORDER BY id")
                    .mapTo(int.class)
                    .list();
            known.stream().filter(id -> model.entity(id).isEmpty()).forEach(id -> drop(transaction, id));
            for (Entity entity : model.entities()) {
                if (!known.contains(entity.id())) {
                    create(transaction, entity.id());
                }
                showRuleErrors(transaction, entity);
            }
        });
    }

    private static void create(Handle transaction, int id) {
        transaction.execute("INSERT INTO stg.entity (id) VALUES (?)", id);
        transaction.execute("""
                CREATE TABLE stg.observation_%1$d (
                    batch     bigint NOT NULL,
                    micros    bigint,
                    "offset"  bigint NOT NULL,
                    import_id int NOT NULL,
                    lane      int NOT NULL,
                    kind      smallint NOT NULL,
                    lifts     boolean NOT NULL,
                    digest    uuid,
                    key       text COLLATE "C" NOT NULL,
                    position  bytea,
                    "values"  bytea);
                CREATE VIEW stg.observations_%1$d AS SELECT * FROM stg.observation_%1$d""".formatted(id));
    }

    private static void drop(Handle transaction, int id) {
        dropRuleErrors(transaction, id);
        transaction.execute("DELETE FROM stg.entity WHERE id = ?", id);
        transaction.execute("DROP TABLE stg.observation_" + id + " CASCADE");
    }

    private static void showRuleErrors(Handle transaction, Entity entity) {
        String view = "cls." + quote(Names.ruleErrors(entity.slug()));
        String definition = """
                CREATE OR REPLACE VIEW %s AS
                SELECT id AS bg_dataquality_id, error_count AS bg_errorcount, description AS bg_errordescription,
                       job AS bg_job, position AS bg_position, %s
                FROM cls.rule_error WHERE entity = %d""".formatted(view, columns(entity), entity.id());
        boolean current = transaction
                .select("SELECT FROM stg.entity WHERE id = ? AND rule_view_sql = ?", entity.id(), definition)
                .mapToMap()
                .findOne()
                .isPresent();
        if (!current) {
            dropRuleErrors(transaction, entity.id());
            transaction.execute(definition);
            transaction.execute(
                    "UPDATE stg.entity SET rule_view = ?, rule_view_sql = ? WHERE id = ?",
                    view,
                    definition,
                    entity.id());
        }
    }

    private static String columns(Entity entity) {
        return entity.properties().stream()
                .map(property -> "\"values\" ->> '" + property.id() + "' AS " + quote(property.column()))
                .collect(joining(", "));
    }

    private static void dropRuleErrors(Handle transaction, int id) {
        transaction
                .select("SELECT rule_view FROM stg.entity WHERE id = ? AND rule_view IS NOT NULL", id)
                .mapTo(String.class)
                .findOne()
                .ifPresent(view -> transaction.execute("DROP VIEW IF EXISTS " + view + " CASCADE"));
    }
}
