# Wrote synthetic-models.RData, with R 4.5.2 and caret 7.0-1. Its data is synthetic.
library(caret)
library(kernlab)
set.seed(1)
rows <- data.frame(a = round(rnorm(30), 1), f = factor(sample(c("u", "v", "w"), 30, TRUE)))
rows$y <- round(abs(rows$a) * 3 + as.integer(rows$f) + rnorm(30) / 2, 1)
fits <- list(
  train = train(y ~ I(a^2) + f, rows, "lm", preProcess = "center", trControl = trainControl("cv", 2)),
  forest = randomForest::randomForest(y ~ ., rows, ntree = 2),
  gbm = gbm::gbm(y ~ ., "gaussian", rows, n.trees = 3, interaction.depth = 2, n.minobsinnode = 3),
  earth = earth::earth(y ~ ., rows),
  ksvm = ksvm(y ~ ., rows)
)
predictions <- lapply(fits, function(fit) as.vector(predict(fit, rows)))
# The packages' own code stays out of the file.
fits$train$modelInfo <- fits$train$control$summaryFunction <- fits$train$preProcess$knnSummary <- NULL
fits$gbm$m <- NULL
environment(fits$train$finalModel$terms) <- globalenv()
environment(attr(fits$train$finalModel$model, "terms")) <- globalenv()
attr(fits$ksvm, "n.action") <- NULL
attr(fits$ksvm, "kernelf") <- `attributes<-`(function() NULL, attributes(fits$ksvm@kernelf))
save(rows, fits, predictions, file = "synthetic-models.RData", compress = "xz")
