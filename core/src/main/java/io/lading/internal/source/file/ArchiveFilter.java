package io.lading.internal.source.file;

import io.lading.internal.source.compression.ZipMember;
import io.lading.internal.source.file.SkippedFiles.Reason;
import io.lading.internal.source.file.ZipArchives.Member;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Leaves out of an archive what {@link FileFinder} leaves out of a folder, and {@code __MACOSX}. */
final class ArchiveFilter {
    private ArchiveFilter() {}

    static List<ZipMember> dataAmong(List<Member> members, SkippedFiles skipped) throws IOException {
        Map<String, DatabricksCommits> commitsByFolder = commits(members);
        List<ZipMember> data = new ArrayList<>();
        for (Member member : members) {
            List<String> parts = List.of(member.member().path().split("/", -1));
            TableFormatCheck.refuseArchived(member.archive().name(), parts.subList(0, parts.size() - 1));
            if (parts.stream().anyMatch(ArchiveFilter::isHidden)) {
                continue;
            }
            Reason reason = whySkipped(member, parts, commitsByFolder.get(folderOf(member)));
            if (reason == null) {
                data.add(member.member());
            } else {
                skipped.add(member.name(), reason);
            }
        }
        return data;
    }

    private static boolean isHidden(String part) {
        return (part.startsWith(".") && !part.equals(".") && !part.equals(".."))
                || part.equals("__MACOSX")
                || TemporaryNames.isMarker(part);
    }

    private static @Nullable Reason whySkipped(Member member, List<String> parts, @Nullable DatabricksCommits commits) {
        if (parts.stream().anyMatch(part -> part.startsWith("_") && !PartitionFolders.isPartition(part))) {
            return Reason.UNDERSCORE;
        }
        String fileName = parts.get(parts.size() - 1);
        Reason reason = TemporaryNames.whySkippedIfNamed(fileName);
        return reason != null || commits == null || commits.isCommitted(fileName, member.name())
                ? reason
                : Reason.UNCOMMITTED;
    }

    private static Map<String, DatabricksCommits> commits(List<Member> members) throws IOException {
        Map<String, Map<String, DatabricksCommits.Marker>> markers = new HashMap<>();
        for (Member member : members) {
            String fileName = InputResolver.lastPart(member.name());
            if (DatabricksCommits.isMarker(fileName)) {
                markers.computeIfAbsent(folderOf(member), folder -> new HashMap<>())
                        .put(fileName, member::open);
            }
        }
        Map<String, DatabricksCommits> commits = new HashMap<>();
        for (Map.Entry<String, Map<String, DatabricksCommits.Marker>> folder : markers.entrySet()) {
            commits.put(folder.getKey(), new DatabricksCommits(folder.getValue()));
        }
        return commits;
    }

    private static String folderOf(Member member) {
        return member.name().substring(0, member.name().lastIndexOf('/'));
    }
}
