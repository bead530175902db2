package dev.varve.importworker.stream;

import dev.varve.core.message.Query;
import dev.varve.core.model.Model;
import dev.varve.importworker.job.QueryHandler;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;

/** Tells where the imports' topics end now. An import that has lost events shows as stopped by then. */
@Singleton
class TopicEnds implements QueryHandler<Query.TopicEnds, Query.Ends> {
    private final Streams streams;

    TopicEnds(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Class<Query.TopicEnds> type() {
        return Query.TopicEnds.class;
    }

    @Override
    public Query.Ends answer(Query.TopicEnds query, Model model) throws InterruptedException {
        List<Query.End> ends = new ArrayList<>();
        List<String> outages = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (Watcher watcher : streams.watchers()) {
            for (Survey survey : watcher.lookIfReading(query.imports())) {
                survey.readable()
                        .forEach(lane -> ends.add(
                                new Query.End(survey.feed().id(), lane.topic(), lane.partition(), lane.end())));
                if (survey.problem() != null) {
                    (survey.outage() ? outages : problems)
                            .add(survey.feed().title() + " can't read: " + survey.problem());
                }
            }
        }
        return new Query.Ends(ends, outages, problems);
    }
}
