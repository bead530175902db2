package dev.varve.importworker.stream.read;

import dev.varve.importworker.job.QueryHandler;
import dev.varve.model.Model;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;

/** Tells where the imports' topics end now. An import that has lost events shows as stopped by then. */
@Singleton
class TopicEndsHandler implements QueryHandler<Query.TopicEnds, Query.Ends> {
    private final StreamSupervisor streams;

    TopicEndsHandler(StreamSupervisor streams) {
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
        for (ClusterWatcher watcher : streams.watchers()) {
            for (LagCheck survey : watcher.lookIfReading(query.imports())) {
                survey.readable()
                        .forEach(lane -> ends.add(
                                new Query.End(survey.streamImport().id(), lane.topic(), lane.partition(), lane.end())));
                if (survey.problem() != null) {
                    (survey.outage() ? outages : problems)
                            .add(survey.streamImport().title() + " can't read: " + survey.problem());
                }
            }
        }
        return new Query.Ends(ends, outages, problems);
    }
}
