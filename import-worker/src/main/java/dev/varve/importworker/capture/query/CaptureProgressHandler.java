package dev.varve.importworker.capture.query;

import dev.varve.importworker.capture.state.CaptureStore;
import dev.varve.importworker.capture.state.SourceImports;
import dev.varve.importworker.job.QueryHandler;
import dev.varve.model.Model;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Tells {@code varve wait} whether the captures have caught up. The first query asks each source's owner to catch up,
 * and gets the requests' numbers as marks; later queries pass those marks back.
 */
@Singleton
record CaptureProgressHandler(CaptureStore captures) implements QueryHandler<Query.CaptureProgress, Query.Captured> {
    @Override
    public Class<Query.CaptureProgress> type() {
        return Query.CaptureProgress.class;
    }

    @Override
    public Query.Captured answer(Query.CaptureProgress query, Model model) {
        Set<String> sources = SourceImports.bySource(model).keySet();
        Map<String, String> marks = new TreeMap<>(query.marks());
        if (marks.isEmpty()) {
            sources.forEach(source -> marks.put(source, Long.toString(captures.requestCatchUp(source))));
        }
        List<String> behind = new ArrayList<>();
        Map<String, String> problems = new TreeMap<>();
        marks.forEach((source, mark) -> {
            Optional<CaptureStore.Answer> answer = captures.answer(source, Long.parseLong(mark));
            if (answer.isEmpty()) {
                behind.add(source);
            }
            answer.map(CaptureStore.Answer::problem)
                    .ifPresent(problem -> problems.put(source, "Source '" + source + "': " + problem));
        });
        return new Query.Captured(marks, behind, problems);
    }
}
