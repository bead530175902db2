package dev.varve.importworker.capture.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Source;
import org.apache.commons.lang3.StringUtils;

/** Names the topics, on Varve's own cluster, that captured tables are written to. Each has one partition. */
public final class CaptureTopics {
    private static final String PREFIX = "varve.captured";
    private static final int READABLE_LENGTH = 80;

    private CaptureTopics() {}

    /**
     * The name doesn't depend on the source's address, so imports read on when it is pointed at another database.
     *
     * @param table as an import names it: {@code schema.table} on PostgreSQL, the bare table on MySQL and MariaDB
     */
    public static String of(Source.Database source, String table) {
        String digest = Hashing.sha256()
                .hashString(source.name() + '\0' + table, UTF_8)
                .toString()
                .substring(0, 16);
        return String.join(".", PREFIX, readable(source.name()), readable(table), digest);
    }

    public static boolean isOne(String topic) {
        return topic.startsWith(PREFIX + '.');
    }

    private static String readable(String name) {
        return StringUtils.left(DatabaseNames.slug(name), READABLE_LENGTH).replace('_', '-');
    }
}
