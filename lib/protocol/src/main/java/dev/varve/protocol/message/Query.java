package dev.varve.protocol.message;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.google.common.reflect.TypeToken;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.NestedName;
import dev.varve.model.NestedValue;
import dev.varve.model.Source;
import dev.varve.model.value.EventEncoding;
import dev.varve.model.value.ValueText;
import dev.varve.model.value.ValueType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What a {@link Question} asks, and the type of its answer. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(Query.TopicEnds.class),
    @JsonSubTypes.Type(Query.CaptureProgress.class),
    @JsonSubTypes.Type(Query.CheckDatabase.class),
    @JsonSubTypes.Type(Query.ReviewColumns.class),
    @JsonSubTypes.Type(Query.DescribeTable.class),
    @JsonSubTypes.Type(Query.DescribeFile.class),
    @JsonSubTypes.Type(Query.TableEncodings.class),
    @JsonSubTypes.Type(Query.TopicEncodings.class),
    @JsonSubTypes.Type(Query.SampleFile.class),
    @JsonSubTypes.Type(Query.SampleTable.class),
    @JsonSubTypes.Type(Query.SampleTopic.class),
    @JsonSubTypes.Type(Query.SampleEntity.class),
    @JsonSubTypes.Type(Query.PreviewFiles.class),
    @JsonSubTypes.Type(Query.PreviewReading.class),
    @JsonSubTypes.Type(Query.PreviewStream.class)
})
public sealed interface Query<A> {
    /** The class that this kind of query names as {@code A}. */
    @SuppressWarnings("unchecked")
    default Class<A> answerType() {
        return (Class<A>) TypeToken.of(getClass())
                .resolveType(Query.class.getTypeParameters()[0])
                .getRawType();
    }

    /** Where the topics of those imports end now. It may also cover other imports from their clusters. */
    record TopicEnds(List<Integer> imports) implements Query<Ends> {}

    /** An import has read a partition when its row in {@code stg.stream_offsets} has at least this offset. */
    record End(int importId, String topic, int partition, long offset) {}

    /**
     * {@code outages} and {@code problems} say, by import id, why its topics could not be asked. An outage may
     * pass by itself; a problem needs the user.
     */
    record Ends(List<End> ends, Map<Integer, String> outages, Map<Integer, String> problems) {}

    /**
     * Whether the captured databases' changes have reached their topics. Ask first without marks: the answer has a mark
     * for each database's present position. Then ask with those marks until no source is behind.
     */
    record CaptureProgress(Map<String, String> marks) implements Query<Captured> {}

    /** {@code behind} are names of sources; {@code problems}, by source, need a user before the capture can go on. */
    record Captured(Map<String, String> marks, List<String> behind, Map<String, String> problems) {}

    /** Whether those tables of a database can be captured. */
    record CheckDatabase(Source.Database source, List<String> tables) implements Query<Findings> {}

    /** {@code columns} has those of each table that can be captured. */
    record Findings(List<String> errors, List<String> warnings, Map<String, List<String>> columns) {}

    /**
     * Sent after an apply that changed nothing, so that the captures leave out new columns that no import reads. The
     * answer is the number of captured tables.
     */
    record ReviewColumns() implements Query<Integer> {}

    record DescribeTable(Source.Database source, String table) implements Query<Shape> {}

    record DescribeFile(Source.Files source, long upload) implements Query<Shape> {}

    /** Columns with types that lose nothing and a key that is unique, and what the user should know about them. */
    record Shape(List<Column> columns, List<String> notes) {
        public record Column(String name, ValueType type, boolean key) {}
    }

    /** How a capture's events encode the table's columns. */
    record TableEncodings(Source.Database source, String table) implements Query<Encodings> {}

    /** How the topic's latest events encode those columns. One in which none of them has a value is left out. */
    record TopicEncodings(Source.Topics source, String topic, List<String> columns) implements Query<Encodings> {}

    record Encodings(Map<String, EventEncoding> byColumn) {}

    /** A file's first rows, as text. Each of the {@code nested} names is a column too if a load would find it. */
    record SampleFile(
            Source.Files source,
            long upload,
            int rows,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> nested) implements Query<Sample> {}

    record SampleTable(Source.Database source, String table, int rows) implements Query<Sample> {}

    /** The rows of a topic's latest events. */
    record SampleTopic(Source.Topics source, String topic, int rows) implements Query<Sample> {}

    /** Some present rows of the entity with that slug. */
    record SampleEntity(String entity, int rows) implements Query<Sample> {}

    /**
     * Runs an import on some rows of its files, and stages nothing. The import need not be saved, and a join without
     * columns is one that isn't finished.
     *
     * @param uploads the primary file, then one for each join; null for a file that is not there yet
     */
    record PreviewFiles(Entity entity, Import anImport, Source.Files source, List<@Nullable Long> uploads)
            implements Query<ImportPreview> {}

    /** As {@link PreviewFiles}, for tables or topics. One whose name is empty is not read. */
    record PreviewStream(Entity entity, Import anImport, Source source) implements Query<ImportPreview> {}

    /** As {@link PreviewStream}, for an import that reads entities. */
    record PreviewReading(Entity entity, Import anImport) implements Query<ImportPreview> {}

    /** {@code lines} numbers the rows: a file's by their lines, others from 1. */
    record Sample(List<Long> lines, Map<String, List<@Nullable String>> columns) {
        /** An answer must fit in one message. */
        private static final int MOST_CHARACTERS = 250_000;

        private static final int MOST_NESTED = 100;

        /** As {@link #of}, with a column after each one that holds JSON for every nested value that the rows have in it. */
        public static Sample withNested(Collection<String> names, List<Map<String, @Nullable String>> rows) {
            Set<String> all = new LinkedHashSet<>();
            List<Map<String, @Nullable String>> widened = new ArrayList<>();
            rows.forEach(row -> widened.add(new HashMap<>(row)));
            int room = MOST_NESTED;
            for (String name : names) {
                all.add(name);
                Set<String> paths = new LinkedHashSet<>();
                List<NestedValue> values =
                        rows.stream().map(row -> NestedValue.of(row.get(name))).toList();
                for (NestedValue value : values) {
                    value.addLeafPaths(paths, room);
                }
                room -= paths.size();
                for (String path : paths) {
                    String nested = ValueText.storable(name + path);
                    if (!NestedName.among(nested, names).isEmpty() && all.add(nested)) {
                        for (int row = 0; row < rows.size(); row++) {
                            widened.get(row)
                                    .put(
                                            nested,
                                            values.get(row)
                                                    .at(path.substring(1))
                                                    .value());
                        }
                    }
                }
            }
            return of(all, widened);
        }

        /** A row has null in a column that only others have. Where the values are long, each is cut. */
        public static Sample of(Collection<String> names, List<Map<String, @Nullable String>> rows) {
            int longest = Math.max(20, MOST_CHARACTERS / Math.max(1, names.size() * rows.size()));
            Map<String, List<@Nullable String>> columns = new LinkedHashMap<>();
            for (String name : names) {
                List<@Nullable String> cells = new ArrayList<>();
                for (Map<String, @Nullable String> row : rows) {
                    String value = row.get(name);
                    cells.add(value == null ? null : ValueText.storable(StringUtils.abbreviate(value, "…", longest)));
                }
                columns.put(name, cells);
            }
            return new Sample(LongStream.rangeClosed(1, rows.size()).boxed().toList(), columns);
        }
    }
}
