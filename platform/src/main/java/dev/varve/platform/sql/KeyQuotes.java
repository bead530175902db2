package dev.varve.platform.sql;

import dev.varve.core.message.Json;
import dev.varve.core.message.Order;
import dev.varve.core.message.Task;
import dev.varve.core.message.Topic;
import dev.varve.core.value.BadValue;
import dev.varve.core.value.Keys;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Finds an erased key in texts for users, such as warnings: the key or one of its parts, as a word of its own. */
public final class KeyQuotes {
    /** In the syntax that Java and PostgreSQL share. */
    private final Pattern pattern;

    public KeyQuotes(String key) {
        String words = Stream.concat(Stream.of(key), Keys.split(key, 2).stream())
                .flatMap(word -> Stream.of(BadValue.quote(word), word)) // a message cuts a long value short
                .map(word -> word.replaceAll("\\p{Punct}", "\\\\$0"))
                .filter(word -> !word.isEmpty())
                .distinct()
                .collect(Collectors.joining("|"));
        pattern = Pattern.compile("(?<![0-9A-Za-z])(?:" + words + ")(?![0-9A-Za-z])");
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

    private void run(Handle transaction, String sql) {
        transaction.createUpdate(sql).bind("quotes", pattern.pattern()).execute();
    }
}
