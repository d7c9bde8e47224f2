package io.lading.manual;

import io.lading.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A Markdown file of the manual, by its path in the repository. */
record ManualPage(String name) {
    static final ManualPage README = new ManualPage("README.md");

    /** The README, and the pages in this folder and below it. */
    static List<ManualPage> readmeAnd(String folder) throws IOException {
        List<ManualPage> pages = new ArrayList<>(List.of(README));
        try (Stream<Path> files = Files.walk(Checkout.path(folder))) {
            files.filter(file -> file.toString().endsWith(".md")).sorted().forEach(file -> pages.add(at(file)));
        }
        return pages;
    }

    static ManualPage at(Path file) {
        return new ManualPage(Checkout.path("").relativize(file).toString());
    }

    Path file() {
        return Checkout.path(name);
    }

    String text() throws IOException {
        return Files.readString(file());
    }

    @Override
    public String toString() {
        return name;
    }
}
