#include "apps/validate/folder.h"

#include "apps/cli/cli.h"
#include "apps/cli/folder.h"

typedef struct Report {
    const Result *results;
    size_t count;
    const char *summary;
} Report;

bool prepare_folder(const char *folder, const Result *results, size_t count, bool may_replace)
{
    bool is_free =
        make_folder(folder) && may_write(path_in(folder, "report", "md").text, may_replace);
    for (size_t i = 0; is_free && i < count; i++)
        is_free = may_write(path_in(folder, results[i].check->name, "svg").text, may_replace);
    return is_free;
}

static bool write_result(FILE *stream, const void *result)
{
    return write_figure(stream, result);
}

static bool write_report(FILE *stream, const void *content)
{
    const Report *report = content;
    fprintf(stream, "# Validation\n\n%s\n", report->summary);
    write_markdown(stream, report->results, report->count);
    return true;
}

bool fill_folder(const char *folder, const Result *results, size_t count, const char *summary)
{
    for (const Result *result = results; result < results + count; result++)
        if (has_figure(result) &&
            !write_whole(path_in(folder, result->check->name, "svg").text, write_result, result))
            return false;
    return write_whole(path_in(folder, "report", "md").text, write_report,
                       &(Report){results, count, summary});
}
