package io.lading.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinksTest {
    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^```.*?^```$");
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
    private static final Pattern PAGE_NAME = Pattern.compile("\\b(docs/[\\w/-]+\\.md)");

    static List<ManualPage> pages() throws IOException {
        List<ManualPage> pages = new ArrayList<>(ManualPage.readmeAnd("docs"));
        pages.add(new ManualPage("CHANGELOG.md"));
        return pages;
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToAFileAndHeading(ManualPage page) throws IOException {
        for (String link : find(LOCAL_LINK, prose(page))) {
            String[] fileAndAnchor = link.split("#", 2);
            Path file = fileAndAnchor[0].isEmpty()
                    ? page.file()
                    : page.file().resolveSibling(fileAndAnchor[0]).normalize();

            assertThat(file).as("the link to %s in %s", link, page).exists();
            if (fileAndAnchor.length == 2) {
                assertThat(anchors(ManualPage.at(file)))
                        .as("the link to %s in %s", link, page)
                        .contains(fileAndAnchor[1]);
            }
        }
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        List<String> links = find(LOCAL_LINK, prose(ManualPage.README));

        assertThat(pages())
                .filteredOn(page -> !page.equals(ManualPage.README))
                .extracting(ManualPage::name)
                .isSubsetOf(links);
    }

    @Test
    void everyPageThatTheCodeNamesExists() throws IOException {
        for (String folder : List.of("core", "stream", "sources", "integrations", "app")) {
            try (Stream<Path> files = Files.walk(Checkout.path(folder))) {
                for (Path file : files.filter(LinksTest::isShippedSource).toList()) {
                    for (String name : find(PAGE_NAME, Files.readString(file))) {
                        assertThat(Checkout.path(name)).as("named in %s", file).exists();
                    }
                }
            }
        }
    }

    private static boolean isShippedSource(Path file) {
        return file.toString().matches(".*/src/(main/.*\\.java|assembly/.*\\.xml)");
    }

    /** The anchors that GitHub gives to a page's headings. */
    private static List<String> anchors(ManualPage page) throws IOException {
        return find(HEADING, prose(page)).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String prose(ManualPage page) throws IOException {
        return CODE_BLOCK.matcher(page.text()).replaceAll("");
    }

    private static List<String> find(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1)).toList();
    }
}
