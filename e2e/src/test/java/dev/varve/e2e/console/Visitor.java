package dev.varve.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.protocol.api.ConsolePass;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.Assertions;

/** Someone at a browser, who finds things by what they are called. A script's error or a blocked load fails the test. */
final class Visitor implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 30_000;
    private static final int DESKTOP_WIDTH = 1280;
    private static final int PHONE_WIDTH = 390;
    private static final int HEIGHT = 900;

    final Page page;
    private final List<String> faults = new ArrayList<>();
    private final List<String> requests = new ArrayList<>();

    Visitor(Browser browser) {
        PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
        page = browser.newContext(new Browser.NewContextOptions().setViewportSize(DESKTOP_WIDTH, HEIGHT))
                .newPage();
        page.onRequestFailed(request -> requests.add(request.failure() + " " + request.url()));
        page.onResponse(response -> {
            if (!response.ok() || !response.url().contains("/assets/")) {
                requests.add(response.status() + " " + response.request().method() + " " + response.url());
            }
        });
        page.onPageError(faults::add);
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                faults.add(message.text());
            }
        });
    }

    static FilePayload csv(String name, String text) {
        return new FilePayload(name, "text/csv", text.getBytes(UTF_8));
    }

    /** Signs in, and goes to that path. */
    void open(VarveClient varve, String path) {
        String url = varve.connection("url");
        page.request().get(url + "/sign-in?pass=" + ConsolePass.LINK.issue(varve.connection("token"), Instant.now()));
        page.navigate(url + path);
    }

    /** Fills in the page of the local issuer. */
    void signIn(String name, String roles) {
        field("Name").fill(name);
        field("Roles").fill(roles);
        press("Continue");
    }

    /** The topmost open dialog, or else the page. */
    Locator front() {
        return page.locator("body, dialog[open]").last();
    }

    Locator button(String name) {
        return front().getByRole(
                        AriaRole.BUTTON,
                        new Locator.GetByRoleOptions().setName(name).setExact(true));
    }

    void press(String name) {
        button(name).click();
        awaitEditor();
    }

    /** Follows a link, and returns when its page is loaded. */
    void follow(String name) {
        front().getByRole(
                        AriaRole.LINK,
                        new Locator.GetByRoleOptions().setName(name).setExact(true))
                .first()
                .click();
        page.waitForLoadState();
    }

    /** The visible field whose label holds that text. */
    Locator field(String label) {
        return front().getByLabel(label)
                .filter(new Locator.FilterOptions().setVisible(true))
                .first();
    }

    void choose(String menu, String item) {
        Locator opener = page.locator("summary").filter(new Locator.FilterOptions().setHasText(menu));
        opener.click();
        opener.locator("..").getByText(item).first().click();
    }

    void chooseFor(String property, String item) {
        page.getByLabel("Actions for " + property, new Page.GetByLabelOptions().setExact(true))
                .click();
        press(item);
    }

    /** Confirms the plan if the act opens one that loses nothing, and returns when the page that follows is there. */
    void saving(Runnable act) {
        page.evaluate("document.getElementById('notices').replaceChildren()");
        // A plan whose form is busy is one that the act itself has confirmed.
        Locator plan = page.locator("#question dialog[open] form:not([aria-busy]):has(.plan)");
        Locator saved = page.locator("#notices:has-text('The model is at version')");
        act.run();
        assertThat(saved.or(plan)).isAttached();
        if (plan.count() > 0) {
            plan.locator("button.primary").click();
        }
        assertThat(saved).isAttached();
        page.waitForLoadState();
    }

    void chooseSource(String name) {
        select("#source", name);
    }

    /** Chooses in one of the editor's lists that change its form. */
    void select(String list, String option) {
        page.locator(list).selectOption(option);
        awaitEditor();
    }

    /** The answer to each of the editor's buttons replaces its form, with whatever was typed into it meanwhile. */
    private void awaitEditor() {
        assertThat(page.locator("#editor:is([aria-busy], .htmx-request, .htmx-added, .htmx-settling)"))
                .hasCount(0);
    }

    void sees(String text) {
        assertThat(front().getByText(text)
                        .filter(new Locator.FilterOptions().setVisible(true))
                        .first())
                .isVisible();
    }

    /** Each row of the page's first table of data, with its cells joined by {@code |}. */
    List<String> rows() {
        return page.locator("table.grid").first().locator("tbody tr").all().stream()
                .map(row -> String.join("|", row.locator("td").allTextContents()))
                .toList();
    }

    /** Does the steps in a window as wide as a phone. */
    void onPhone(Runnable steps) {
        page.setViewportSize(PHONE_WIDTH, HEIGHT);
        steps.run();
        page.setViewportSize(DESKTOP_WIDTH, HEIGHT);
    }

    /**
     * Checks that the page and its dialogs are no wider than the window, on a desktop and on a phone. With {@code -Dvarve.screenshots=FOLDER}
     * it saves a picture of each there.
     */
    void fitsBothWidths(String name) {
        fitsTheWindow(name + "-" + DESKTOP_WIDTH);
        onPhone(() -> fitsTheWindow(name + "-" + PHONE_WIDTH));
    }

    private void fitsTheWindow(String name) {
        String folder = System.getProperty("varve.screenshots");
        if (folder != null) {
            page.screenshot(new Page.ScreenshotOptions().setFullPage(true).setPath(Path.of(folder, name + ".png")));
        }
        Assertions.assertThat(page.evaluate("""
                        [...document.querySelectorAll('html, main, dialog[open]')]
                            .filter(part => part.scrollWidth > part.clientWidth).map(part => part.localName).join()"""))
                .as("the parts of %s that are wider than the window", name)
                .isEqualTo("");
    }

    /** What helps to explain a failure. */
    String state() {
        return "at %s, showing %s, with %d busy forms, after %s"
                .formatted(
                        page.url(),
                        page.locator(".refusal:not(:empty)").allTextContents(),
                        page.locator("form[aria-busy]").count(),
                        requests);
    }

    @Override
    public void close() {
        page.context().close();
        Assertions.assertThat(faults).isEmpty();
    }
}
