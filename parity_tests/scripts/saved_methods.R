# Saves synthetic data, fits of many kinds, and R's predictions from each, in the folder given.
suppressMessages({
  library(caret)
  library(caretEnsemble)
})
arguments <- commandArgs(TRUE)
source(arguments[2])
setwd(arguments[1])
set.seed(1)

rows <- function(n, reach) {
  a <- runif(n, 1, 1 + 3 * reach)
  d <- data.frame(
    a = a, x1 = rnorm(n, sd = reach), skewed = exp(rnorm(n, sd = reach / 2)), twin = a + runif(n) / 9,
    soil = factor(sample(c("silt", "soft clay", "sand-2"), n, TRUE), c("silt", "soft clay", "sand-2")),
    grade = ordered(sample(c("low", "mid", "high"), n, TRUE), c("low", "mid", "high"))
  )
  d$out <- 30 + d$a^2 + 4 * d$x1 * (d$soil != "soft clay") + 3 * d$skewed * (d$grade > "low") + rnorm(n)
  d
}
holed <- function(d, columns) {
  for (name in columns) d[sample(nrow(d), nrow(d) %/% 8), name] <- NA
  d
}
numbers <- c("a", "x1", "skewed", "twin")
everything <- c(numbers, "soil", "grade")
d <- rows(150, 1)
gappy <- holed(d, everything)
new <- rows(80, 2)
new_gappy <- holed(new, everything)
number_gaps <- holed(new, numbers[-1])

keep <- function(name, model, data = new, expected = predict(model, data)) {
  saveRDS(model, paste0(name, ".rds"), compress = FALSE)
  saveRDS(list(data = data, expected = expected), paste0(name, ".expected"))
}
refused <- function(name, model) saveRDS(model, paste0("refused-", name, ".rds"), compress = FALSE)

# Preprocessing
flat <- function(d) cbind(d[1:2], constant = 1, rare = c(2, rep(1, nrow(d) - 1)), d[3:6])
prepared <- function(name, steps, ..., training = flat(holed(d, numbers)), data = flat(number_gaps)) {
  keep(paste0("steps-", name), preProcess(training, steps, ...), data)
}
for (step in c("zv", "nzv", "BoxCox", "YeoJohnson", "center", "scale", "medianImpute")) prepared(step, step)
for (step in c("corr", "knnImpute", "pca", "spatialSign")) prepared(step, c("nzv", step))
prepared("range", "range", rangeBounds = c(-1, 2))
prepared("median-of-neighbours", c("nzv", "range", "knnImpute"), k = 3, knnSummary = median)
prepared("one-component", c("nzv", "pca"), pcaComp = 1)
prepared("all", c("nzv", "corr", "YeoJohnson", "knnImpute", "pca", "spatialSign"))
prepared("by-column", list(center = c("twin", "a"), BoxCox = "skewed", scale = "x1"))
prepared("matrix", c("BoxCox", "knnImpute"), training = as.matrix(d[numbers]), data = as.matrix(number_gaps[numbers]))
refused("expoTrans", preProcess(d[numbers], "expoTrans"))
refused("knnSummary", preProcess(d[numbers], "knnImpute", knnSummary = function(x, ...) max(x, ...)))
