package dev.varve.modelservice.console.history;

import dev.varve.model.Keywords;
import dev.varve.modelservice.console.PageAddress;
import dev.varve.modelservice.console.Paging;
import dev.varve.modelservice.console.ValueGrid;
import dev.varve.modelservice.search.PropertyFilter;
import dev.varve.modelservice.search.RowQuery;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Named;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * How the reader has set up an entity's table: its date, search, filters and page. The other history pages carry that
 * along in their addresses, so that the way back leads to the same rows. A template asks for it as
 * <code>{inject:tableView.keptIn(address)}</code>.
 */
@Named
@Singleton
public class TableView {
    static final String PAGE = "page";

    private static final String TEXT = "q";
    private static final String AT = "at";
    private static final String KNOWN_AT = "known_at";
    private static final String EARLIER = "earlier";
    private static final String FILTER = "filter";
    private static final String TEST = "test";
    private static final String VALUE = "value";
    private static final Set<String> ALL =
            Set.of(TEXT, AT, KNOWN_AT, EARLIER, FILTER, TEST, VALUE, PAGE, PAGE + Paging.BACK);

    private final RoutingContext request;

    TableView(RoutingContext request) {
        this.request = request;
    }

    /** Leaves out a filter that lacks its value, such as the form's untouched one. */
    public RowQuery query() {
        PageAddress here = here();
        return new RowQuery(
                here.first(AT).orElse("").strip(),
                here.first(KNOWN_AT).orElse("").strip(),
                here.first(EARLIER).filter(Boolean::parseBoolean).isPresent(),
                here.first(TEXT).orElse("").strip(),
                PropertyFilter.of(here.all(FILTER), here.all(TEST), here.all(VALUE)).stream()
                        .filter(filter -> !filter.comparison().needsValue()
                                || !filter.value().isEmpty())
                        .distinct()
                        .toList());
    }

    /** For a link to another page of the same entity. */
    public String keptIn(String address) {
        return here().addedTo(address);
    }

    /** For a link to another entity, or to a key that the table didn't list. */
    public String dateIn(String address) {
        return address(new RowQuery(query().at(), query().knownAt(), false, "", List.of()))
                .addedTo(address);
    }

    /** The cell with the date in its link, if it has one. */
    public ValueGrid.Cell dated(ValueGrid.Cell cell) {
        String link = cell.link();
        return link == null ? cell : cell.linkedTo(dateIn(link));
    }

    /** For a link to the query's first page, or its download. */
    public String queryIn(String address) {
        return address(query()).addedTo(address);
    }

    public String withoutFilter(PropertyFilter dropped) {
        RowQuery query = query();
        List<PropertyFilter> others = query.filters().stream()
                .filter(filter -> !filter.equals(dropped))
                .toList();
        return address(new RowQuery(query.at(), query.knownAt(), query.earlier(), query.text(), others))
                .text();
    }

    public String withEarlier() {
        RowQuery query = query();
        return address(new RowQuery(query.at(), query.knownAt(), true, query.text(), query.filters()))
                .text();
    }

    PageAddress here() {
        return PageAddress.of(request).only(ALL);
    }

    private PageAddress address(RowQuery query) {
        List<PageAddress.Parameter> parameters = new ArrayList<>();
        if (!query.text().isEmpty()) {
            parameters.add(new PageAddress.Parameter(TEXT, query.text()));
        }
        if (!query.at().isEmpty()) {
            parameters.add(new PageAddress.Parameter(AT, query.at()));
        }
        if (!query.knownAt().isEmpty()) {
            parameters.add(new PageAddress.Parameter(KNOWN_AT, query.knownAt()));
        }
        if (query.earlier()) {
            parameters.add(new PageAddress.Parameter(EARLIER, "true"));
        }
        for (PropertyFilter filter : query.filters()) {
            parameters.add(new PageAddress.Parameter(FILTER, filter.property()));
            parameters.add(new PageAddress.Parameter(TEST, Keywords.of(filter.comparison())));
            parameters.add(new PageAddress.Parameter(VALUE, filter.value()));
        }
        return new PageAddress(request.request().path(), parameters);
    }
}
