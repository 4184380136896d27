"""The functions that a recorded script gets in place of the real ones, by their role."""

from pathlib import Path

_NAMES = {
    # Draws nothing, and returns handles that take any property.
    "plot": """
        animatedline addpoints annotation area axes bar bar3 barh box boxchart boxplot camlight
        cla clabel clf close colorbar colormap contour contour3 contourf daspect datetick drawnow
        errorbar exportgraphics ezplot figure fill findall findobj fplot gca gcf get getframe
        gobjects grid gscatter heatmap histfit histogram hold image imagesc imshow legend lighting
        line linkaxes loglog lsline mesh meshc movegui msgbox newplot nexttile nntraintool normplot
        patch pbaspect pcolor pie plot plot3 plotconfusion ploterrcorr ploterrhist plotfit
        plotmatrix plotperform plotregression plotresponse plotroc plottrainstate plotwb plotyy
        polar polarplot print qqplot quiver rectangle refline saveas savefig scatter scatter3
        semilogx semilogy set sgtitle shading shg stairs stem stem3 subplot subtitle suptitle surf
        surfc text tiledlayout title view waitbar xlabel xline xtickangle xtickformat xticklabels
        xticks ylabel yline ytickangle ytickformat yticklabels yticks yyaxis zlabel zoom zticks
    """,
    "limits": "axis caxis clim xlim ylim zlim",
    "idle": "beep clc commandwindow keyboard pause sound uiwait",
    # Does nothing, and is noted.
    "off": """
        cd chdir copyfile diary dos ftp gcp genFunction gensim imwrite matlabpool movefile
        parcluster parpool rmdir savepath system unix urlread urlwrite web webread websave webwrite
        winopen writecell writematrix writetable xlswrite
    """,
    # Modelling that pyref lacks: recorded as not checked, and then an error.
    "absent": """
        TreeBagger adapt anfis bayesopt cascadeforwardnet crossval crossvalind cvpartition
        divideint elmannet fitcecoc fitcensemble fitcknn fitcsvm fitctree fitensemble fitglm fitlm
        fitnlm fitrensemble fitrgam fitrgp fitrkernel fitrlinear fitrnet fitrtree lasso layrecnet
        narnet narxnet newcf newelm newfit newgrnn newrb newrbe nlinfit patternnet plsregress
        regress ridge robustfit stepwiselm svmpredict svmtrain timedelaynet trainNetwork trainnet
    """,
    "exit": "exit quit",
    "table": "readmatrix xlsread",
}
_HANDLE_OPERATORS = "horzcat minus mrdivide mtimes plus rdivide times vertcat"
_SOURCE = """function varargout = {name}(varargin)
  [varargout{{1:nargout}}] = __stand_in__('{role}', '{name}', varargin{{:}});
end
"""


def write_stand_ins(folder: Path) -> None:
    """Octave finds a function by its file's name, so each needs a file."""
    methods = folder / "@unseen"
    methods.mkdir(parents=True)
    places = [(folder, role, names) for role, names in _NAMES.items()]
    for place, role, names in [*places, (methods, "plot", _HANDLE_OPERATORS)]:
        for name in names.split():
            (place / f"{name}.m").write_text(_SOURCE.format(name=name, role=role))
