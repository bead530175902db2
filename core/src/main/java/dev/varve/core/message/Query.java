package dev.varve.core.message;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.varve.core.model.Source;
import dev.varve.core.value.ValueType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link Question} asks, and the type of its answer. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(Query.TopicEnds.class),
    @JsonSubTypes.Type(Query.CaptureProgress.class),
    @JsonSubTypes.Type(Query.CheckDatabase.class),
    @JsonSubTypes.Type(Query.DescribeTable.class),
    @JsonSubTypes.Type(Query.DescribeFile.class),
    @JsonSubTypes.Type(Query.SampleFile.class)
})
public sealed interface Query<A> {
    Class<A> answerType();

    /** Where the topics of all imports end now. */
    record TopicEnds() implements Query<Ends> {
        @Override
        public Class<Ends> answerType() {
            return Ends.class;
        }
    }

    /** An import has read a partition when its row in {@code stg.stream_offsets} has at least this offset. */
    record End(int importId, String topic, int partition, long offset) {}

    /** {@code problems} names the imports whose topics could not be asked, and why. */
    record Ends(List<End> ends, List<String> problems) {}

    /**
     * Whether the captured databases' changes have reached their topics. The first question has no marks, and gets
     * one for each database's present position; it is asked again with those until none is behind.
     */
    record CaptureProgress(Map<String, String> marks) implements Query<Captured> {
        @Override
        public Class<Captured> answerType() {
            return Captured.class;
        }
    }

    /** {@code behind} are names of sources; {@code problems} need a user before the capture can go on. */
    record Captured(Map<String, String> marks, List<String> behind, List<String> problems) {}

    /** Whether those tables of a database can be captured. */
    record CheckDatabase(Source.Database source, List<String> tables) implements Query<Findings> {
        @Override
        public Class<Findings> answerType() {
            return Findings.class;
        }
    }

    record Findings(List<String> errors, List<String> warnings) {}

    record DescribeTable(Source.Database source, String table) implements Query<Shape> {
        @Override
        public Class<Shape> answerType() {
            return Shape.class;
        }
    }

    record DescribeFile(Source.Files source, Upload file) implements Query<Shape> {
        @Override
        public Class<Shape> answerType() {
            return Shape.class;
        }
    }

    /** Columns with types that lose nothing and a key that is unique, and what the user should know about them. */
    record Shape(List<Column> columns, List<String> notes) {
        public record Column(String name, ValueType type, boolean key) {}
    }

    /** A file's first rows, as text. */
    record SampleFile(Source.Files source, Upload file, int rows) implements Query<Sample> {
        @Override
        public Class<Sample> answerType() {
            return Sample.class;
        }
    }

    record Sample(List<Long> lines, Map<String, List<@Nullable String>> columns) {}
}
