package dev.varve.platform.erasure;

import dev.varve.model.json.Json;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.Keys;
import dev.varve.protocol.message.Order;
import dev.varve.protocol.message.Task;
import dev.varve.protocol.message.Topic;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Finds an erased key in texts for users, such as warnings: the key or one of its parts, as a word of its own. */
public final class KeyQuotes {
    /** Words that any text may hold, as a count, a line's number or a part of a date. They count only in quotes. */
    private static final Pattern COMMON = Pattern.compile(".{0,2}|\\d{3}|20\\d\\d");

    private static final String ERASED_CAUSE = "The cause quoted a key that has been erased, and went with it.";

    /** In the syntax that Java and PostgreSQL share. */
    private final Pattern pattern;

    public KeyQuotes(String key) {
        String words = Stream.concat(Stream.of(key), Keys.split(key, 2).stream().filter(part -> !part.isEmpty()))
                .flatMap(KeyQuotes::spellings)
                .map(word -> word.replaceAll("\\p{Punct}", "\\\\$0"))
                .distinct()
                .collect(Collectors.joining("|"));
        // A part that stands beside a bar is that of another key.
        pattern = Pattern.compile("(?<![0-9A-Za-z|])(?:" + words + ")(?![0-9A-Za-z|])");
    }

    /** Varve's own quotation cuts a long value short, and PostgreSQL's has double quotes. */
    private static Stream<String> spellings(String word) {
        return Stream.of(BadValue.quote(word), COMMON.matcher(word).matches() ? '"' + word + '"' : word);
    }

    /** Of the key that a job erases. Only its order holds that, until the job ends. */
    public static Optional<KeyQuotes> ofJob(Handle handle, long job) {
        return handle.select(
                        "SELECT payload FROM model.messages WHERE job = ? AND topic = ?", job, Topic.JOBS.kafkaName())
                .mapTo(String.class)
                .findFirst()
                .map(order -> (Task.Forget) Json.read(order, Order.class).task())
                .map(forget -> new KeyQuotes(forget.key()));
    }

    public boolean foundIn(String text) {
        return pattern.matcher(text).find();
    }

    /** In the rows that meet the SQL condition, takes the texts that quote the key out of an array. */
    public void dropFrom(Handle transaction, String table, String array, String condition) {
        run(transaction, """
                UPDATE %1$s SET %2$s = ARRAY(SELECT entry FROM unnest(%2$s) entry WHERE entry !~ :quotes)
                WHERE (%3$s) AND EXISTS (SELECT FROM unnest(%2$s) entry WHERE entry ~ :quotes)""".formatted(table, array, condition));
    }

    /** In the rows that meet the SQL condition, puts an ellipsis in the key's place in a text. */
    public void blankIn(Handle transaction, String table, String column, String condition) {
        run(
                transaction,
                "UPDATE %1$s SET %2$s = regexp_replace(%2$s, :quotes, '…', 'g') WHERE (%3$s) AND %2$s ~ :quotes"
                        .formatted(table, column, condition));
    }

    /** In the rows that meet the SQL condition, replaces a cause that quotes the key, since it may quote its values too. */
    public void replaceCause(Handle transaction, String table, String column, String condition) {
        run(
                transaction,
                "UPDATE %1$s SET %2$s = '%4$s' WHERE (%3$s) AND %2$s ~ :quotes"
                        .formatted(table, column, condition, ERASED_CAUSE));
    }

    private void run(Handle transaction, String sql) {
        transaction.createUpdate(sql).bind("quotes", pattern.pattern()).execute();
    }
}
