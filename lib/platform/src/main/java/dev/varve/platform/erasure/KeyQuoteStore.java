package dev.varve.platform.erasure;

import dev.varve.model.json.Json;
import dev.varve.protocol.message.Order;
import dev.varve.protocol.message.Task;
import dev.varve.protocol.message.Topic;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Removes an erased key from texts in a service's tables. Each method changes only the rows that meet its {@code
 * condition}, which is SQL and so must hold no users' text.
 */
public record KeyQuoteStore(Handle transaction, KeyQuotes quotes) {
    /** For the key that a {@code forget} job erases. Only the job's order holds it, so this is empty once the job has ended. */
    public static Optional<KeyQuoteStore> ofJob(Handle transaction, long job) {
        return transaction
                .select("SELECT payload FROM model.messages WHERE job = ? AND topic = ?", job, Topic.JOBS.kafkaName())
                .mapTo(String.class)
                .findFirst()
                .map(order -> (Task.Forget) Json.read(order, Order.class).task())
                .map(forget -> new KeyQuoteStore(transaction, new KeyQuotes(forget.key())));
    }

    /** Takes the texts that quote the key out of an array. */
    public void dropFrom(String table, String array, String condition) {
        execute("""
                UPDATE %1$s SET %2$s = ARRAY(SELECT entry FROM unnest(%2$s) entry WHERE entry !~ :quotes)
                WHERE (%3$s) AND EXISTS (SELECT FROM unnest(%2$s) entry WHERE entry ~ :quotes)""".formatted(table, array, condition));
    }

    /** Puts an ellipsis in the key's place, and keeps the rest of the text. */
    public void blankIn(String table, String column, String condition) {
        execute("UPDATE %1$s SET %2$s = regexp_replace(%2$s, :quotes, '…', 'g') WHERE (%3$s) AND %2$s ~ :quotes"
                .formatted(table, column, condition));
    }

    /** Replaces a text that quotes the key by {@link KeyQuotes#ERASED_CAUSE}. */
    public void replaceCause(String table, String column, String condition) {
        execute("UPDATE %1$s SET %2$s = '%4$s' WHERE (%3$s) AND %2$s ~ :quotes"
                .formatted(table, column, condition, KeyQuotes.ERASED_CAUSE));
    }

    private void execute(String sql) {
        transaction.createUpdate(sql).bind("quotes", quotes.regex()).execute();
    }
}
