package dev.varve.importworker.stream.read;

import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.model.Import;
import java.util.List;
import java.util.stream.Stream;

/** Some streams of one entity: those that read topics, and those that read other entities. */
public record EntityStreams(List<StreamImport> ofTopics, List<Import> ofEntities) {
    List<Integer> importIds() {
        return Stream.concat(
                        ofTopics.stream().map(StreamImport::id),
                        ofEntities.stream().map(Import::id))
                .toList();
    }
}
