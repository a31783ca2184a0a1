#include "lostrow/output/progress.hpp"

#include "lostrow/model/text.hpp"
#include "lostrow/output/terminal.hpp"
#include "model/platform.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lostrow::output {
namespace {

constexpr std::chrono::milliseconds patience{500};
constexpr std::chrono::milliseconds redraw_interval{100};
constexpr std::int64_t bar_cells = 24;
constexpr const char* erase_line = "\r\x1b[K";

} // namespace

ProgressBar::ProgressBar(std::string label, Unit unit)
    : label_(std::move(label)), unit_(unit), enabled_(is_interactive(stderr)),
      next_draw_(std::chrono::steady_clock::now() + patience) {}

void ProgressBar::update(std::int64_t done, std::int64_t total) {
    const auto now = std::chrono::steady_clock::now();
    if (!enabled_ || (now < next_draw_ && !(drawn_ && done == total))) {
        return;
    }
    next_draw_ = now + redraw_interval;
    const std::int64_t scale = unit_ == Unit::bytes ? 1'000'000 : 1;
    std::string line = fmt::format("{} {}", label_, with_commas(done / scale));
    if (total > 0) {
        const std::int64_t filled = std::min(done, total) * bar_cells / total;
        line = fmt::format("{} [{}{}] {} of {}", label_, std::string(filled, '#'), std::string(bar_cells - filled, ' '),
                           with_commas(done / scale), with_commas(total / scale));
    }
    line.append(unit_ == Unit::bytes ? " MB" : "");
    platform::write_text(stderr, erase_line + fit(line, style_of(stderr).prose_width() - 1));
    drawn_ = true;
}

void ProgressBar::erase() {
    if (drawn_) {
        platform::write_text(stderr, erase_line);
        drawn_ = false;
    }
}

} // namespace lostrow::output
