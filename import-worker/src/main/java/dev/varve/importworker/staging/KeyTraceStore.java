package dev.varve.importworker.staging;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.platform.erasure.KeyQuoteStore;
import dev.varve.platform.erasure.KeyQuotes;
import dev.varve.platform.erasure.PlannerStatisticsStore;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Removes the traces of an erased key that staging has besides its rows: in warnings and causes, in the answers to
 * previews, and in PostgreSQL's statistics.
 */
public final class KeyTraceStore {
    private KeyTraceStore() {}

    public static void erase(BatchWriter batch, Model model, KeyQuotes key) {
        Handle transaction = batch.transaction();
        String ofEntity = "entity = " + batch.entity().id();
        KeyQuoteStore quotes = new KeyQuoteStore(transaction, key);
        quotes.dropFrom("stg.batch", "warnings", ofEntity);
        quotes.dropFrom("stg.batch", "state_warnings", ofEntity);
        quotes.dropFrom("stg.held_events", "warnings", ofEntity);
        // An ancestor's stream repairs the entity's rows, and so can stop at one of them, or have an event rejected.
        List<Entity> withAncestors = model.graph().withAncestors(List.of(batch.entity()));
        // An answer to a failed load thus either commits before the following statements, or sees this batch.
        withAncestors.forEach(entity -> new StagedEntityTable(transaction).excludeAnswers(entity.id()));
        // A reader's stream can stop at a row that it makes of the key.
        String ofImports = Stream.concat(withAncestors.stream(), model.graph().allReadersOf(batch.entity()).stream())
                .flatMap(entity -> entity.imports().stream())
                .map(anImport -> Integer.toString(anImport.id()))
                .collect(Collectors.joining(",", "import_id = ANY('{", "}')"));
        for (String reason : List.of("halt_detail", "stop_reason", "trouble")) {
            quotes.replaceCause("stg.stream", reason, ofImports);
        }
        String ofAncestorsEvents = withAncestors.stream()
                .filter(entity -> entity.id() != batch.entity().id())
                .map(entity -> Integer.toString(entity.id()))
                .collect(Collectors.joining(",", "lane IS NOT NULL AND entity = ANY('{", "}')"));
        for (String rejects : List.of(WithdrawnRejectStore.REJECTS, "stg.reject")) {
            quotes.replaceCause(rejects, "reason", ofAncestorsEvents);
        }
        transaction.execute("DELETE FROM stg.answer"); // one that is still awaited is asked for again

        renewStatistics(batch);
    }

    /** Call it last in the batch's transaction. */
    public static void renewStatistics(BatchWriter batch) {
        Handle transaction = batch.transaction();
        PlannerStatisticsStore.renew(transaction, batch.observations());
        PlannerStatisticsStore.sharedTables(transaction, "stg", "cls")
                .forEach(table -> PlannerStatisticsStore.renew(transaction, table));
    }
}
