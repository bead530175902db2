package dev.varve.importworker.reading;

import dev.varve.importworker.job.QueryHandler;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.util.List;

/** Shows some rows of an entity, with the columns that a reading import would get. */
@Singleton
record SampleEntityHandler(StagingDatabase staging) implements QueryHandler<Query.SampleEntity, Query.Sample> {
    @Override
    public Class<Query.SampleEntity> type() {
        return Query.SampleEntity.class;
    }

    @Override
    public Query.Sample answer(Query.SampleEntity query, Model model) {
        Entity entity = model.entity(query.entity())
                .orElseThrow(() -> new Refusal("The entity " + query.entity() + " has been deleted."));
        return InputSampleStore.read(
                staging.jdbi(), model, List.of(entity), store -> store.presentRows(entity, query.rows()));
    }
}
