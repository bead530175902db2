package dev.varve.core.ddl;

import static dev.varve.core.ddl.Table.DELETED;
import static dev.varve.core.ddl.Table.END;
import static dev.varve.core.ddl.Table.FROM;
import static dev.varve.core.ddl.Table.TO;

import dev.varve.core.model.Names;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The views of an entity's table. They list its columns in the table's own order, so an added one comes last and
 * the views can be replaced under users' views that build on them.
 */
public final class Views {
    private Views() {}

    /** The query of each view, by its qualified name. */
    public static Map<String, String> of(Table table) {
        String slug = table.entity().slug();
        String versions = table.entity().historized() && !table.storesEnd()
                ? "SELECT coalesce(lead(%1$s) OVER (PARTITION BY %2$s, %3$s = -1 ORDER BY %1$s), %4$s) AS %5$s, * FROM %6$s"
                        .formatted(
                                FROM, Table.columns(table.entity().keys()), table.surrogateKey(), END, TO, table.name())
                : "SELECT * FROM " + table.name();
        String exists = "%s <> -1 AND NOT %s%s"
                .formatted(
                        table.surrogateKey(), DELETED, table.entity().historized() ? " AND " + TO + " = " + END : "");

        Map<String, String> views = new LinkedHashMap<>();
        if (table.settings().resultViews()) {
            views.put("cor." + Table.quote(Names.resultView(slug)), versions);
        }
        views.put(
                "cor." + Table.quote(Names.currentView(slug)),
                "SELECT * FROM (%s) versions WHERE %s".formatted(versions, exists));
        return views;
    }
}
