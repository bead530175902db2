package dev.varve.cli.command;

import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import dev.varve.cli.output.Terminal;
import dev.varve.protocol.api.ApiLimits;
import dev.varve.protocol.api.Page;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that prints a list, which it fetches from the API a page at a time. */
abstract class ListingCommand extends ApiCommand {
    private static final int USUAL = 50;

    @Option(
            names = "--limit",
            paramLabel = "N",
            order = 97,
            description = "Print at most N (default: " + USUAL + ", or all with --json).")
    @Nullable
    Long limit;

    <T> void list(CommandContext context, String path, Map<String, ?> filter, Class<T> type, Consumer<List<T>> text) {
        require(limit == null || limit > 0, "--limit must be 1 or more.");
        Terminal terminal = context.terminal();
        long most = limit != null ? limit : json ? Long.MAX_VALUE : USUAL;
        Map<String, Object> query = new HashMap<>(filter);
        List<T> items = new ArrayList<>();
        long left = most;
        String next;
        do {
            query.put("limit", Math.min(left, ApiLimits.PAGE));
            Page<T> page = context.api().page(path + ApiClient.query(query), type);
            if (json) {
                terminal.jsonItems(page.items());
                terminal.checkReader();
            } else {
                items.addAll(page.items());
            }
            left -= page.items().size();
            next = page.next();
            if (next != null) {
                query.put("after", next);
            }
        } while (next != null && left > 0);
        if (json) {
            terminal.endJsonItems();
        } else {
            text.accept(items);
        }
        if (next != null) {
            terminal.note("Only the first " + most + " are shown. For more, raise --limit.");
        }
    }
}
