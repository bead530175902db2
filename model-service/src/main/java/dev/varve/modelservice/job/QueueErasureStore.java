package dev.varve.modelservice.job;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.platform.erasure.KeyQuoteStore;
import dev.varve.platform.erasure.PlannerStatisticsStore;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** Removes what the queue says of an erased key, in the transaction that ends the job which has erased it. */
@Singleton
public class QueueErasureStore {
    private final ModelDatabase database;

    QueueErasureStore(ModelDatabase database) {
        this.database = database;
    }

    public void erase(Model model, int entity, long forget) {
        database.jdbi().useHandle(transaction -> {
            eraseErrors(transaction, entity, forget);
            KeyQuoteStore.ofJob(transaction, forget).ifPresent(quotes -> eraseQuotes(transaction, quotes, model, entity));
            database.withdrawOrder(forget);
            PlannerStatisticsStore.sharedTables(transaction, "model")
                    .forEach(table -> PlannerStatisticsStore.renew(transaction, table));
        });
    }

    /** An error or a difference can hold a row's values without its key, so all those of the entity's jobs go. */
    private static void eraseErrors(Handle transaction, int entity, long forget) {
        transaction
                .createUpdate("""
                        UPDATE model.job
                        SET error = CASE WHEN error IS NOT NULL THEN :note END,
                            differences = CASE WHEN differences = '{}' THEN differences ELSE ARRAY[:note] END
                        WHERE entity_id = :entity AND (error IS NOT NULL OR differences <> '{}')""")
                .bind("note", "This text may have quoted a key that job " + forget + " erased, and went with it.")
                .bind("entity", entity)
                .execute();
    }

    private static void eraseQuotes(Handle transaction, KeyQuoteStore quotes, Model model, int entity) {
        String own = "entity_id = " + entity;
        // The warnings of an erasure quote no key, and must go on naming what it left.
        for (String warnings : List.of("warnings", "state_warnings")) {
            quotes.dropFrom("model.job", warnings, own + " AND kind <> 'FORGET'");
        }
        quotes.blankIn("model.job", "file", own);
        quotes.replaceCause("model.job", "detail", own + " AND kind = 'STREAM'");
        quotes.blankIn("model.job_step", "name", "job IN (SELECT id FROM model.job WHERE " + own + ")");
        // A change of the model and a load of an ancestor write the entity's rows too, and may have failed at the key.
        Set<Integer> ancestors = new HashSet<>();
        model.entity(entity).ifPresent(known -> addAncestors(model, known, ancestors));
        String writers = ancestors.stream()
                .map(String::valueOf)
                .collect(Collectors.joining(",", "entity_id IS NULL OR entity_id = ANY('{", "}')"));
        quotes.replaceCause("model.job", "error", "(" + writers + ") AND entity_id IS DISTINCT FROM " + entity);
    }

    private static void addAncestors(Model model, Entity entity, Set<Integer> ancestors) {
        for (Entity parent :
                entity.relationships().stream().map(model::parentOf).toList()) {
            if (ancestors.add(parent.id())) {
                addAncestors(model, parent, ancestors);
            }
        }
    }
}
